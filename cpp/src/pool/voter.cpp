#include "pool/voter.hpp"

#include <cmath>
#include <string>

#include "gbhlfd/errors.hpp"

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

Voter::Voter(float bound, std::int64_t largest_box)
    : bound_(bound), scale_(fixed_point_scale(bound, largest_box)) {}

}  // namespace gbhlfd
