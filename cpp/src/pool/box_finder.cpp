#include "pool/box_finder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "frame/grid_median.hpp"

// With c for a cell's change and s for its speed against the camera, a frame's evidence is
//
//     max(0, c - max(faintest_change, median c)) * clamp(s - max(least_speed, 2 median s), 0, 1)
//
// Change is sharp, but also comes from the camera and the light. Flow tells those apart, but
// spreads over plain surroundings. Without a flow, the change must pass twice its median.
namespace gbhlfd {
namespace {

constexpr int box_lines = 30;
constexpr float faintest_change = 2;
/// Speeds are in these units: short sides per frame.
constexpr float unit_speed = 1.F / 240;
constexpr float least_speed = 0.1F;
constexpr float least_blob_share = 0.2F;
constexpr float least_blob = 1;

/// Shadows and reflections are faint, so the box starts from the middle of the evidence. It grows
/// by these shares on each side, as far as there is any.
constexpr double faint_tail = 0.1;
constexpr double growth_across = 0.3;
constexpr double growth_down = 0.6;

Stretch grown(Stretch middle, double growth, Stretch most) {
    const double margin = growth * (middle.high - middle.low);
    return {std::max(most.low, middle.low - margin), std::min(most.high, middle.high + margin)};
}

}  // namespace

void BoxFinder::measure_speed(const FieldPlanes& flow) {
    const Size size = flow.x.size();
    const float pan_x = grid_median(flow.x);
    const float pan_y = grid_median(flow.y);
    const float unit =
        unit_speed * static_cast<float>(std::min(size.width, size.height) * frame_step_);
    const float spacing = static_cast<float>(size.width) / static_cast<float>(speed_.width());
    for (int y = 0; y < speed_.height(); ++y) {
        const int line = (2 * y + 1) * size.height / (2 * speed_.height());
        for (int x = 0; x < speed_.width(); ++x) {
            const auto column = static_cast<int>((static_cast<float>(x) + 0.5F) * spacing);
            const float along_x = flow.x.row(line)[column] - pan_x;
            const float along_y = flow.y.row(line)[column] - pan_y;
            speed_.row(y)[x] = std::sqrt(along_x * along_x + along_y * along_y) / unit;
        }
    }
}

void BoxFinder::add(const Plane& grey, const Region& view, const Fields* fields) {
    if (fields == nullptr || !is_same(view, view_)) {
        close_view();
        view_ = view;
        if (changes_.frame_size() != grey.size()) {
            changes_ = ChangeMap(grey.size(), box_lines, steady_light_);
            blobs_ = Blobs(changes_.size());
            speed_ = Plane(changes_.size());
        }
        changes_.start(grey);
        return;
    }
    const Plane& change = changes_.advance(grey);
    const FieldPlanes& flow = fields->planes(Field::hof, 0);
    const bool has_flow = flow.x.width() > 0;
    if (has_flow) {
        measure_speed(flow);
    }
    const float usual_change =
        std::max(faintest_change, (has_flow ? 1.F : 2.F) * grid_median(change));
    const float usual_speed = std::max(least_speed, 2 * grid_median(speed_));
    for (int y = 0; y < change.height(); ++y) {
        float* evidence = blobs_.row(y);
        for (int x = 0; x < change.width(); ++x) {
            const float gate = has_flow ? std::clamp(speed_.row(y)[x] - usual_speed, 0.F, 1.F) : 1;
            evidence[x] += std::max(0.F, change.row(y)[x] - usual_change) * gate;
        }
    }
}

void BoxFinder::close_view() {
    if (blobs_.take(least_blob, blobs_.all_cells(), least_blob_share)) {
        const Stretch across = grown(blobs_.across(faint_tail), growth_across, blobs_.across(0));
        const Stretch down = grown(blobs_.down(faint_tail), growth_down, blobs_.down(0));
        box_ = hull(box_, part_of(view_, across, down));
    }
}

Region BoxFinder::take() {
    close_view();
    return std::exchange(box_, {});
}

}  // namespace gbhlfd
