#pragma once

#include <cstdint>

#include "field/fields.hpp"
#include "frame/plane.hpp"
#include "simd/vote_kernels.hpp"

namespace gbhlfd {

/// Fixes the unit in which a field's votes are summed, in unsigned 32-bit fixed point. The sums
/// wrap, but a difference of them is exact as long as its own value fits, and the scale is chosen
/// so that the largest box does.
class Voter {
  public:
    /// `largest_box` counts pixels x fields.
    Voter(float bound, std::int64_t largest_box);

    [[nodiscard]] simd::Ballot ballot(const FieldPlanes& field, const Plane& weights) const {
        return {field.x, field.y, field.t, weights, bound_, scale_};
    }
    /// Fixed-point steps per unit of the field.
    [[nodiscard]] float scale() const { return scale_; }

  private:
    float bound_;
    float scale_;
};

}  // namespace gbhlfd
