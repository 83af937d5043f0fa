#include "feed.hpp"

#include <pybind11/stl.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>

#include "arrays.hpp"
#include "bindings.hpp"
#include "frame/geometry.hpp"
#include "gbhlfd/stages.hpp"

namespace py = pybind11;

namespace gbhlfd::python {
namespace {

template <typename Enum>
Enum parse(const std::string& name, std::initializer_list<const char*> names) {
    const auto* found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) {
        throw VideoError("unknown pixel layout '" + name + "'");
    }
    return static_cast<Enum>(found - names.begin());
}

Frame make_layout(int width, int height, const std::string& format, bool full_range,
                  const std::string& matrix, bool transpose, bool flip_x, bool flip_y,
                  double pixel_aspect, const std::optional<std::array<int, 4>>& crop) {
    Frame frame{nullptr, width, height, 0,
                parse<PixelFormat>(format, {"grey", "rgb", "bgr", "yuv420", "nv12"})};
    frame.range = full_range ? Range::full : Range::limited;
    frame.matrix = parse<ColourMatrix>(matrix, {"bt601", "bt709", "bt2020"});
    frame.orientation = {transpose, flip_x, flip_y};
    frame.pixel_aspect = pixel_aspect;
    if (crop) {
        frame.crop = Region{(*crop)[0], (*crop)[1], (*crop)[2], (*crop)[3]};
    }
    return frame;
}

py::array_t<std::uint8_t> to_bytes(const Image& image) {
    std::vector<std::uint8_t> bytes(image.values.size());
    std::transform(image.values.begin(), image.values.end(), bytes.begin(),
                   [](float value) { return static_cast<std::uint8_t>(std::lrint(value)); });
    return to_array(std::move(bytes), {image.height, image.width});
}

}  // namespace

BorrowedFrame::BorrowedFrame(const Frame& layout, const py::tuple& planes, const py::tuple& strides,
                             const py::object& gaze, const py::object& weights)
    : frame_(layout) {
    const bool interleaved = layout.format == PixelFormat::nv12;
    const auto pin = [&](std::size_t index, std::ptrdiff_t row_bytes, int samples, int rows) {
        Py_buffer& buffer = buffers_.at(index);
        if (PyObject_GetBuffer(planes[index].ptr(), &buffer, PyBUF_SIMPLE) != 0) {
            throw py::error_already_set();
        }
        pins_.at(index).reset(&buffer);
        if (row_bytes < 1 || buffer.len < samples ||
            (buffer.len - samples) / row_bytes < rows - 1) {
            throw VideoError("a plane of the frame is too small for its size");
        }
        return static_cast<const std::uint8_t*>(buffer.buf);
    };
    frame_.row_bytes = strides[0].cast<std::ptrdiff_t>();
    frame_.pixels =
        pin(0, frame_.row_bytes, layout.width * samples_per_pixel(layout.format), layout.height);
    if (is_yuv(layout.format)) {
        const int samples = (layout.width + 1) / 2 * (interleaved ? 2 : 1);
        const int rows = (layout.height + 1) / 2;
        frame_.chroma_row_bytes = strides[1].cast<std::ptrdiff_t>();
        frame_.u = pin(1, frame_.chroma_row_bytes, samples, rows);
        frame_.v = interleaved ? nullptr : pin(2, frame_.chroma_row_bytes, samples, rows);
    }
    if (!gaze.is_none()) {
        const auto [x, y] = gaze.cast<std::pair<double, double>>();
        frame_.gaze = Point{x, y};
    }
    if (!weights.is_none()) {
        weights_ = to_image(weights.cast<FloatArray>());
        frame_.weights = &weights_;
    }
}

FlowFunction to_flow_function(const py::object& function) {
    if (function.is_none()) {
        return nullptr;
    }
    return [shared = shared_without_gil(function)](const Image& first, const Image& second,
                                                   Image& x, Image& y) {
        const py::gil_scoped_acquire locked;
        const auto flow = FloatArray::ensure((*shared)(to_bytes(first), to_bytes(second)));
        if (!flow || flow.ndim() != 3 || flow.shape(0) != x.height || flow.shape(1) != x.width ||
            flow.shape(2) != 2) {
            throw ModelError("the flow function must return an array of shape (" +
                             std::to_string(x.height) + ", " + std::to_string(x.width) + ", 2)");
        }
        for (std::size_t pixel = 0; pixel < x.values.size(); ++pixel) {
            x.values[pixel] = flow.data()[2 * pixel];
            y.values[pixel] = flow.data()[2 * pixel + 1];
        }
    };
}

AppearanceFunction to_appearance_function(const py::object& function) {
    if (function.is_none()) {
        return nullptr;
    }
    return [shared = shared_without_gil(function)](const Block& block, std::size_t region,
                                                   std::vector<float>& vector) {
        const py::gil_scoped_acquire locked;
        vector = to_vector((*shared)((block.start + block.end) / 2, region).cast<FloatArray>());
    };
}

void bind_feed(py::module_& module) {
    module.attr("MOST_PIXELS") = most_pixels;
    module.attr("SIZE_LIMIT") = size_limit();
    module.def("is_within_size_limit", &is_within_size_limit);
    py::class_<Frame>(module, "FrameLayout")
        .def(py::init(&make_layout))
        .def("upright_size", [](const Frame& layout) {
            const Size size = upright_size(layout);
            return std::pair(size.width, size.height);
        });
}

}  // namespace gbhlfd::python
