#include "field/tvl1.hpp"

#include <algorithm>

#include "simd/dispatch.hpp"

namespace gbhlfd {
namespace {

using Kernels = simd::TvL1Kernels;

/// Lambda and theta were chosen on real frames with known motion; tau is Chambolle's usual step.
constexpr Kernels::Steps steps{0.25F, 0.2F, 0.25F};

}  // namespace

TvL1::TvL1(Size size, Schedule schedule)
    : CoarseToFine(size, pyramid, 1),
      schedule_(schedule),
      warped_(size),
      residual_({size.width, Kernels::depth * size.height}),
      dual_({size.width, Kernels::dual_depth * size.height}),
      scratch_({size.width, Kernels::scratch_rows}) {}

void TvL1::refine(int level, const Plane& before, const Plane& after, simd::FlowView flow) {
    const Kernels& kernels = simd::kernels().flow.tvl1;
    const auto [warps, iterations] = level == 0 ? schedule_.at_full_size : schedule_.when_reduced;
    for (int y = 0; y < Kernels::dual_depth * flow.x.height; ++y) {
        std::fill_n(dual_.row(y), simd::padded(flow.x.width), 0.F);
    }
    for (int warp = 0; warp < warps; ++warp) {
        kernels.linearise(before, after, flow, warped_, residual_);
        kernels.minimise(residual_, steps, iterations, dual_, flow);
        kernels.median(flow.x, scratch_);
        kernels.median(flow.y, scratch_);
    }
}

}  // namespace gbhlfd
