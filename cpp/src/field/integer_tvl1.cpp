#include "field/integer_tvl1.hpp"

#include <algorithm>

#include "field/tvl1.hpp"
#include "simd/dispatch.hpp"

namespace gbhlfd {

using simd::IntegerTvL1Kernels;

IntegerTvL1::IntegerTvL1(Size size)
    : CoarseToFine(size, TvL1::pyramid, 1),
      warped_(size),
      residual_({size.width, IntegerTvL1Kernels::depth * size.height}),
      dual_({size.width, IntegerTvL1Kernels::dual_depth * size.height}),
      pairs_(size),
      scratch_({size.width, simd::TvL1Kernels::scratch_rows}) {}

void IntegerTvL1::refine(int level, const Plane& before, const Plane& after, simd::FlowView flow) {
    // Chosen by cross-validating a classifier of the flow's boundaries.
    constexpr float lambda = 0.3F;
    constexpr float theta = 0.2F;
    const IntegerTvL1Kernels& kernels = simd::kernels().flow.integer_tvl1;
    const TvL1::Effort effort = level == 0 ? TvL1::quick.at_full_size : TvL1::quick.when_reduced;
    const simd::PlaneView pairs{pairs_.row(0), pairs_.stride(), flow.x.width, flow.x.height};
    for (int y = 0; y < IntegerTvL1Kernels::dual_depth * pairs.height; ++y) {
        std::fill_n(dual_.row(y), simd::padded(pairs.width), 0.F);
    }
    for (int warp = 0; warp < effort.warps; ++warp) {
        kernels.linearise(before, after, flow, lambda * theta, warped_, residual_, pairs);
        kernels.minimise(residual_, theta, effort.iterations, dual_, pairs);
        kernels.median(pairs, scratch_);
        kernels.unpair(pairs, flow);
    }
}

}  // namespace gbhlfd
