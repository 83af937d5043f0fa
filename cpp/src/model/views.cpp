#include "model/views.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <utility>

#include "frame/geometry.hpp"
#include "recipe/json.hpp"

namespace gbhlfd {
namespace {

constexpr std::size_t most_training_views = 16;
/// A camera's sizes are rounded, as 854x480 is from 1920x1080.
constexpr double most_stretch = 0.01;

int read_pixels(const Json& number) {
    if (!number.is_number_unsigned() || number.get<std::uint64_t>() >= 1U << 20U) {
        throw VideoError("a size or position must be a whole number of pixels");
    }
    return number.get<int>();
}

Region read_area(const Json& list) {
    return {read_pixels(list.at(0)), read_pixels(list.at(1)), read_pixels(list.at(2)),
            read_pixels(list.at(3))};
}

TrainingView read_view(const Json& entry) {
    View view;
    for (const Json& region : entry.at("regions")) {
        view.regions.push_back(
            {region.at("name").get<std::string>(), read_area(region.at("area"))});
    }
    for (const Json& drawn : entry.at("ignore")) {
        Mask mask{{}, read_pixels(drawn.at("width")), read_pixels(drawn.at("height"))};
        for (const Json& area : drawn.at("rectangles")) {
            mask.rectangles.push_back(read_area(area));
        }
        view.ignore.push_back(std::move(mask));
    }
    check_view(view);
    return {read_pixels(entry.at("width")), read_pixels(entry.at("height")), std::move(view),
            entry.at("cropped").get<bool>()};
}

Size size_of(const TrainingView& known) {
    return {known.width, known.height};
}

std::string text_of(Size size) {
    return size_text(size.width, size.height);
}

bool have_one_shape(Size a, Size b) {
    const double wide = 1.0 * a.width * b.height;
    const double tall = 1.0 * a.height * b.width;
    return tall > 0 && std::abs(wide - tall) <= most_stretch * tall;
}

/// Edges are scaled, and not lengths, so that regions which touch still do.
Region scaled(const Region& area, Size from, Size to) {
    const auto edge = [](double pixel, int before, int after) {
        return static_cast<int>(std::lround(std::min(pixel / before, 2.0) * after));
    };
    const int x = edge(area.x, from.width, to.width);
    const int y = edge(area.y, from.height, to.height);
    return {x, y, std::max(edge(1.0 * area.x + area.width, from.width, to.width) - x, 1),
            std::max(edge(1.0 * area.y + area.height, from.height, to.height) - y, 1)};
}

/// The parts of a training view that were not replaced by what was asked for.
View wanted_of(const TrainingView& known, const View& asked) {
    View wanted;
    if (asked.regions.empty()) {
        wanted.regions = known.view.regions;
    }
    if (asked.ignore.empty()) {
        wanted.ignore = known.view.ignore;
    }
    return wanted;
}

/// In words. Empty if it has none.
std::string parts_of(const View& view) {
    std::string text;
    if (!view.regions.empty()) {
        text = view.regions.size() == 1 ? "crop" : "regions";
    }
    return view.ignore.empty() ? text : text + (text.empty() ? "masks" : " and masks");
}

/// Of this size, or else the commonest of this shape. Null if there is neither.
const TrainingView* nearest(const std::vector<TrainingView>& views, Size picture) {
    const TrainingView* alike = nullptr;
    for (const TrainingView& known : views) {
        if (size_of(known) == picture) {
            return &known;
        }
        if (alike == nullptr && have_one_shape(size_of(known), picture)) {
            alike = &known;
        }
    }
    return alike;
}

/// A picture of another shape shows another part of the scene, and nothing says which.
void refuse_if_any_is_wanted(const std::vector<TrainingView>& views, const View& asked,
                             Size picture) {
    for (const TrainingView& known : views) {
        if (const std::string parts = parts_of(wanted_of(known, asked)); !parts.empty()) {
            throw VideoError("the model's " + parts + " for " + text_of(size_of(known)) +
                             " cannot be placed in " + text_of(picture) +
                             ", which has another shape; give new ones, or ask for the whole "
                             "picture (--whole-picture)");
        }
    }
}

}  // namespace

void check_view(const View& view) {
    if (view.regions.size() > most_regions) {
        throw VideoError("there are " + std::to_string(view.regions.size()) +
                         " regions; the limit is " + std::to_string(most_regions));
    }
    std::set<std::string> names;
    for (const NamedRegion& region : view.regions) {
        if (region.name.empty() && view.regions.size() > 1) {
            throw VideoError("each of several regions needs a name");
        }
        if (!names.insert(region.name).second) {
            throw VideoError("two regions are named '" + region.name + "'");
        }
    }
    std::size_t rectangles = 0;
    for (const Mask& mask : view.ignore) {
        rectangles += mask.rectangles.size();
    }
    if (rectangles > most_mask_rectangles) {
        throw VideoError("the masks have " + std::to_string(rectangles) +
                         " rectangles; the limit is " + std::to_string(most_mask_rectangles));
    }
}

std::vector<TrainingView> read_views(std::string_view json) {
    const Json list = parse_json(json);
    if (!list.is_array() || list.size() > most_training_views) {
        throw ModelError("the model's views must be a list of at most " +
                         std::to_string(most_training_views));
    }
    std::vector<TrainingView> views;
    try {
        std::transform(list.begin(), list.end(), std::back_inserter(views), read_view);
    } catch (const Json::exception&) {
        throw ModelError("one of the model's views lacks a part, or has one of the wrong type");
    } catch (const VideoError& error) {
        throw ModelError(std::string("in the model's views, ") + error.what());
    }
    return views;
}

View scaled_view(View view, Size from, Size to) {
    if (from == to || (view.regions.empty() && view.ignore.empty())) {
        return view;
    }
    if (!have_one_shape(from, to)) {
        throw VideoError("the picture changed from " + text_of(from) + " to " + text_of(to) +
                         ", a shape in which its " + parts_of(view) + " cannot be placed");
    }
    for (NamedRegion& region : view.regions) {
        region.area = scaled(region.area, from, to);
    }
    for (Mask& mask : view.ignore) {
        if (mask.width <= 0 || mask.height <= 0) {  // With a size, it is stretched to fit.
            mask.width = from.width;
            mask.height = from.height;
        }
    }
    return view;
}

View choose_view(const Model& model, View asked, Size picture, const WarningListener& warn) {
    const std::vector<TrainingView>& views = model.views();
    if (std::exchange(asked.whole_picture, true) || views.empty()) {
        return asked;
    }
    const TrainingView* known = nearest(views, picture);
    const TrainingView& usual = known == nullptr ? views.front() : *known;
    if (warn && usual.cropped && usual.view.regions.empty() && asked.regions.empty()) {
        warn(
            "the model learnt from crops that differ from video to video, but this video has "
            "none");
    }
    if (known == nullptr) {
        refuse_if_any_is_wanted(views, asked, picture);
        return asked;
    }
    const View learnt = scaled_view(wanted_of(*known, asked), size_of(*known), picture);
    const std::string parts = parts_of(learnt);
    if (warn && size_of(*known) != picture && !parts.empty()) {
        warn("scaled the model's " + parts + " from " + text_of(size_of(*known)) + " to " +
             text_of(picture));
    }
    asked.regions.insert(asked.regions.end(), learnt.regions.begin(), learnt.regions.end());
    asked.ignore.insert(asked.ignore.end(), learnt.ignore.begin(), learnt.ignore.end());
    return asked;
}

Viewer::Viewer(Model model, View asked, WarningListener warn)
    : model_(std::move(model)), asked_(std::move(asked)), warn_(std::move(warn)) {
    check_view(asked_);
}

void Viewer::settle(const Frame& frame) {
    const std::pair kind(upright_size(frame), frame.crop.has_value());
    if (chosen_for_ == kind) {
        return;
    }
    View asked = asked_;
    const bool own_crop = frame.crop && asked.regions.empty();
    if (own_crop) {
        asked.regions = {{"", *frame.crop}};
    }
    chosen_ = choose_view(model_, std::move(asked), kind.first, warn_);
    if (own_crop) {
        chosen_.regions.clear();  // Each frame brings its own, which may move.
    }
    chosen_for_ = kind;
    fitted_to_.reset();
}

void Viewer::fit(Size size) {
    if (chosen_for_ && fitted_to_ != size) {
        view_ = scaled_view(chosen_, chosen_for_->first, size);
        masker_ = Masker(view_.ignore);
        fitted_to_ = size;
    }
}

Frame Viewer::masked(const Frame& frame) {
    check_frame(frame);
    if (!started_) {
        settle(frame);
    }
    fit(upright_size(frame));
    for (std::size_t region = 0; region < view_.regions.size(); ++region) {
        try {
            check_frame(cropped(frame, region));
            working_size(cropped(frame, region), 1);
        } catch (const VideoError& error) {
            const std::string& name = view_.regions[region].name;
            throw VideoError((name.empty() ? "" : "in the region '" + name + "', ") + error.what());
        }
    }
    const Frame copy = masker_.apply(frame);
    started_ = true;
    return copy;
}

Frame Viewer::cropped(Frame frame, std::size_t region) const {
    if (region < view_.regions.size()) {
        frame.crop = view_.regions[region].area;
    }
    return frame;
}

Frame Viewer::only_region(const Frame& frame) {
    const Frame whole = masked(frame);
    if (view_.regions.size() > 1) {
        reset();
        throw VideoError("there are " + std::to_string(view_.regions.size()) +
                         " regions, and one result: choose a region, or the whole picture");
    }
    return cropped(whole, 0);
}

}  // namespace gbhlfd
