#pragma once

#include "field/coarse_to_fine.hpp"

namespace gbhlfd {

/// Lucas and Kanade, "An iterative image registration technique" (1981), for every pixel, with one
/// step on each level of a small pyramid. It is rough, but the cheapest of the flows.
///
/// With d0 the flow so far, J the second frame warped by it, g the gradient of (I + J) / 2 and <>
/// the mean over a Gaussian window, the step minimises <(J - I + g . (d - d0))^2> + lambda |d -
/// d0|^2:
///
///     (<g g^T> + lambda) d = <g (g . d0 - (J - I))> + lambda d0
class LucasKanade final : public CoarseToFine {
  public:
    explicit LucasKanade(Size size);

  private:
    void refine(int level, const Plane& before, const Plane& after, simd::FlowView flow) override;

    /// Each level uses the top left of these.
    Plane warped_;
    Plane scratch_;
};

}  // namespace gbhlfd
