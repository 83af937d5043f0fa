#include "frame/motion_watch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "frame/grid_median.hpp"
#include "simd/dispatch.hpp"

namespace gbhlfd {
namespace {

constexpr int short_side = 30;
/// Motion is a change in at least this many pixels of the small copy.
constexpr int changed_pixels = 2;
/// In medians of the absolute change, which is 4.7 deviations of Gaussian noise.
constexpr float above_noise = 7;

}  // namespace

void MotionWatch::start(const Plane& frame) {
    if (!fits(frame)) {
        const int factor = std::max(1, std::min(frame.width(), frame.height()) / short_side);
        const Size size{frame.width() / factor, frame.height() / factor};
        shrink_ = Resampler::resize(frame.size(), size);
        anchor_ = newest_ = Plane(size);
    }
    shrink_.apply(frame, anchor_);
}

float MotionWatch::threshold() const {
    if (least_change_ >= clear_change) {
        return clear_change;
    }
    const float noise = grid_median({0, 0, anchor_.width(), anchor_.height()}, [&](int x, int y) {
        return std::abs(newest_.row(y)[x] - anchor_.row(y)[x]);
    });
    return std::clamp(above_noise * noise, least_change_, clear_change);
}

bool MotionWatch::moved(const Plane& frame) {
    shrink_.apply(frame, newest_);
    if (simd::kernels().image.count_changes(anchor_, newest_, threshold()) < changed_pixels) {
        return false;
    }
    std::swap(anchor_, newest_);
    return true;
}

}  // namespace gbhlfd
