#include "field/coarse_to_fine.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gbhlfd {
namespace {

Taps reduce(int inputs, int outputs, double scale) {
    constexpr double reach = 2.5;
    const double sigma = (1 / scale - 1) / 2;
    const int radius = static_cast<int>(std::lround(2 * reach * sigma)) / 2;
    return Taps::gaussian(inputs, sigma, radius).then(Taps::linear(inputs, outputs));
}

Taps binomial(int inputs) {
    return {inputs, inputs, [](int output, const Taps::Add& add) {
                add(output - 1, 0.25);
                add(output, 0.5);
                add(output + 1, 0.25);
            }};
}

/// Halves go to the even neighbour, as OpenCV's do.
int scaled(int side, double scale) {
    return static_cast<int>(std::lrint(side * scale));
}

void clear(Plane& plane) {
    for (int y = 0; y < plane.height(); ++y) {
        std::fill_n(plane.row(y), plane.width(), 0.F);
    }
}

}  // namespace

CoarseToFine::CoarseToFine(Size size, Pyramid pyramid, int depth) : levels_(1), full_size_(size) {
    if (pyramid.blur_full_size) {
        levels_[0].from_frame = Resampler(binomial(size.width), binomial(size.height));
    }
    const auto allocate = [depth](Level& level, Size extent) {
        level.before = Plane({extent.width, depth * extent.height});
        level.after = Plane(level.before.size());
    };
    allocate(levels_[0], size);

    Size finer = size;
    double scale = 1;
    for (int reduction = 0; reduction < pyramid.reductions; ++reduction) {
        scale *= pyramid.ratio;
        if (std::min(size.width, size.height) * scale < pyramid.shortest_side) {
            break;
        }
        const Size small{scaled(size.width, scale), scaled(size.height, scale)};
        Level& level = levels_.emplace_back();
        level.from_frame = Resampler(reduce(size.width, small.width, scale),
                                     reduce(size.height, small.height, scale));
        level.to_finer = Resampler(Taps::linear(small.width, finer.width, 1 / pyramid.ratio),
                                   Taps::linear(small.height, finer.height));
        allocate(level, small);
        level.along_x = Plane(small);
        level.along_y = Plane(small);
        finer = small;
    }
}

void CoarseToFine::describe(simd::PlaneView image, Plane& description) {
    mix({{1, image}}, description);
}

void CoarseToFine::take(const Plane& frame, Level& level, Plane& image) {
    std::swap(level.before, level.after);
    const bool filtered = level.from_frame.output_size() == image.size();
    if (filtered) {
        level.from_frame.apply(frame, image);
    }
    describe(filtered ? image : frame, level.after);
}

void CoarseToFine::start(const Plane& frame) {
    for (Level& level : levels_) {
        take(frame, level, &level == levels_.data() ? full_size_ : level.along_x);
    }
}

void CoarseToFine::advance(const Plane& frame, Plane& along_x, Plane& along_y) {
    const int coarsest = static_cast<int>(levels_.size()) - 1;
    for (int index = coarsest; index >= 0; --index) {
        Level& level = levels_[index];
        Plane& flow_x = index == 0 ? along_x : level.along_x;
        Plane& flow_y = index == 0 ? along_y : level.along_y;
        take(frame, level, flow_x);
        if (index == coarsest) {
            clear(flow_x);
            clear(flow_y);
        } else {
            Level& coarser = levels_[index + 1];
            coarser.to_finer.apply(coarser.along_x, flow_x);
            coarser.to_finer.apply(coarser.along_y, flow_y);
        }
        refine(index, level.before, level.after, {flow_x, flow_y});
    }
}

}  // namespace gbhlfd
