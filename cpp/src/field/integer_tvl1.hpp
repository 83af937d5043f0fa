#pragma once

#include "field/coarse_to_fine.hpp"

namespace gbhlfd {

/// TV-L1 (see tvl1.hpp) in 16-bit integers, so that one vector holds both components of the flow.
///
/// Each dual variable is kept in the octagon around the unit circle, which needs no root and no
/// division. With n = g / |g|, each iteration is
///
///     d = d - n clamp(r / |g|, -lambda theta |g|, lambda theta |g|) + theta div q
///     q = the point of the octagon that is nearest to 15/16 (q + tau / theta grad d)
///
/// Without that damping, ripples would run through smooth flow.
class IntegerTvL1 final : public CoarseToFine {
  public:
    explicit IntegerTvL1(Size size);

  private:
    void refine(int level, const Plane& before, const Plane& after, simd::FlowView flow) override;

    /// Each level uses the top left of these.
    Plane warped_;
    Plane residual_;
    Plane dual_;
    Plane pairs_;
    Plane scratch_;
};

}  // namespace gbhlfd
