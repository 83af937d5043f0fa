#include "views.hpp"

#include <pybind11/stl.h>

#include <tuple>

#include "arrays.hpp"
#include "bindings.hpp"
#include "feed.hpp"
#include "frame/geometry.hpp"
#include "model/views.hpp"

namespace py = pybind11;

// Views and masks are plain tuples in Python, which pickle, hash and compare as they are.
namespace gbhlfd::python {
namespace {

using AreaTuple = std::tuple<int, int, int, int>;
using MaskTuple = std::tuple<std::vector<AreaTuple>, int, int>;
using ViewTuple =
    std::tuple<std::vector<std::pair<std::string, AreaTuple>>, std::vector<MaskTuple>, bool>;

Region to_area(const AreaTuple& area) {
    const auto [x, y, width, height] = area;
    return {x, y, width, height};
}

AreaTuple area_tuple(const Region& area) {
    return {area.x, area.y, area.width, area.height};
}

std::vector<Mask> to_masks(const std::vector<MaskTuple>& tuples) {
    std::vector<Mask> masks;
    for (const auto& [areas, width, height] : tuples) {
        Mask& mask = masks.emplace_back(Mask{{}, width, height});
        std::transform(areas.begin(), areas.end(), std::back_inserter(mask.rectangles), to_area);
    }
    return masks;
}

MaskTuple mask_tuple(const Mask& mask) {
    std::vector<AreaTuple> areas(mask.rectangles.size());
    std::transform(mask.rectangles.begin(), mask.rectangles.end(), areas.begin(), area_tuple);
    return {areas, mask.width, mask.height};
}

/// It takes one layout, so its copy never moves, and Python may hold on to the planes.
struct LayoutMasker {
    Frame layout;
    Masker masker;
};

py::tuple masked_planes(const py::object& owner, const py::tuple& planes,
                        const py::tuple& strides) {
    auto& self = owner.cast<LayoutMasker&>();
    const BorrowedFrame borrowed(self.layout, planes, strides, py::none(), py::none());
    const Frame copy = without_gil([&] { return self.masker.apply(borrowed.frame()); });
    py::list arrays;
    py::list row_bytes;
    const auto add = [&](const std::uint8_t* plane, std::ptrdiff_t stride, int rows) {
        if (plane != nullptr) {
            arrays.append(py::array_t<std::uint8_t>(stride * rows, plane, owner));
            row_bytes.append(stride);
        }
    };
    add(copy.pixels, copy.row_bytes, copy.height);
    add(copy.u, copy.chroma_row_bytes, (copy.height + 1) / 2);
    add(copy.v, copy.chroma_row_bytes, (copy.height + 1) / 2);
    return py::make_tuple(py::tuple(arrays), py::tuple(row_bytes));
}

}  // namespace

View to_view(const py::object& fields) {
    if (fields.is_none()) {
        return {};
    }
    const auto [regions, masks, whole_picture] = fields.cast<ViewTuple>();
    View view{{}, to_masks(masks), whole_picture};
    for (const auto& [name, area] : regions) {
        view.regions.push_back({name, to_area(area)});
    }
    return view;
}

py::tuple view_tuple(const View& view) {
    py::list regions;
    for (const NamedRegion& region : view.regions) {
        regions.append(py::make_tuple(region.name, area_tuple(region.area)));
    }
    py::list masks;
    for (const Mask& mask : view.ignore) {
        masks.append(mask_tuple(mask));
    }
    return py::make_tuple(regions, masks, view.whole_picture);
}

WarningListener to_warning_listener(const py::object& function) {
    if (function.is_none()) {
        return nullptr;
    }
    return [shared = shared_without_gil(function)](const std::string& text) {
        const py::gil_scoped_acquire locked;
        (*shared)(text);
    };
}

void bind_views(py::module_& module) {
    module.attr("MOST_REGIONS") = most_regions;
    module.def("mask_of",
               [](const FloatArray& image) { return mask_tuple(mask_of(to_image(image))); });
    module.def("check_view", [](const py::object& view) { check_view(to_view(view)); });
    module.def("choose_view", [](const Model& model, const py::object& asked, int width, int height,
                                 const py::object& warn) {
        return view_tuple(
            choose_view(model, to_view(asked), {width, height}, to_warning_listener(warn)));
    });
    module.def("scaled_view",
               [](const py::object& view, std::pair<int, int> from, std::pair<int, int> to) {
                   return view_tuple(scaled_view(to_view(view), {from.first, from.second},
                                                 {to.first, to.second}));
               });
    py::class_<LayoutMasker>(module, "Masker")
        .def(py::init([](const Frame& layout, const std::vector<MaskTuple>& masks) {
            if (masks.empty()) {
                throw Error("a masker needs a mask");
            }
            return LayoutMasker{layout, Masker(to_masks(masks))};
        }))
        .def("apply", &masked_planes);
}

}  // namespace gbhlfd::python
