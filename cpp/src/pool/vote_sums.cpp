#include "pool/vote_sums.hpp"

#include <cmath>
#include <string>

#include "gbhlfd/errors.hpp"
#include "simd/dispatch.hpp"

namespace gbhlfd {
namespace {

/// A power of two, so that sums from streams of different sizes round alike wherever they can.
float fixed_point_scale(float bound, std::int64_t largest_box) {
    // Rounding may add up to one step to each pixel's vote.
    const double steps_per_pixel = std::ldexp(1.0, 31) / static_cast<double>(largest_box) - 1;
    if (steps_per_pixel < 2) {
        throw ModelError("a box of " + std::to_string(largest_box) +
                         " pixels x fields is too large for 32-bit sums");
    }
    return std::ldexp(1.F, std::ilogb(steps_per_pixel / bound));
}

}  // namespace

// Integration reads up to `grain` vectors at a time, and so past the end of the last row.
VoteSums::VoteSums(Size size, int grain, float bound, std::int64_t largest_box)
    : size_(size),
      grain_(grain),
      bound_(bound),
      scale_(fixed_point_scale(bound, largest_box)),
      sums_(simd::elements(size.height / grain, simd::bins, simd::padded(size.width)) +
            simd::elements(grain, simd::widest)) {}

void VoteSums::add(const FieldPlanes& field, const Plane& weights) {
    const auto& pool = simd::kernels().pool;
    if (field.t.width() == 0) {
        pool.vote(field.x, field.y, weights, bound_, scale_, view());
        return;
    }
    pool.add_to_bin(field.x, weights, scale_, 0, view());
    pool.add_to_bin(field.y, weights, scale_, 1, view());
    pool.add_to_bin(field.t, weights, scale_, 2, view());
}

}  // namespace gbhlfd
