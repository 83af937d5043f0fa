#pragma once

#include <cstdint>

#include "field/fields.hpp"
#include "frame/plane.hpp"
#include "simd/aligned.hpp"
#include "simd/pool_kernels.hpp"

namespace gbhlfd {

/// The one voter: sums a field's orientation votes over time, in unsigned 32-bit fixed point.
/// The sums wrap, but a difference of them is exact as long as its own value fits, and the scale is
/// chosen so that the largest box does.
class VoteSums {
  public:
    /// `grain` rows share each sum. `largest_box` counts pixels x fields.
    VoteSums(Size size, int grain, float bound, std::int64_t largest_box);

    /// A field with a `t` plane does not vote: its three components are summed in bins 0 to 2.
    void add(const FieldPlanes& field, const Plane& weights);

    /// Fixed-point steps per unit of the field.
    [[nodiscard]] float scale() const { return scale_; }
    [[nodiscard]] simd::SumsView view() {
        return {sums_.data(), simd::padded(size_.width), size_.width, size_.height / grain_,
                grain_};
    }

  private:
    Size size_;
    int grain_;
    float bound_;
    float scale_;
    simd::Aligned<std::uint32_t> sums_;
};

}  // namespace gbhlfd
