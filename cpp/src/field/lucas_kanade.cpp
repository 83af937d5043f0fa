#include "field/lucas_kanade.hpp"

#include "simd/dispatch.hpp"

namespace gbhlfd {
namespace {

/// In squared grey levels per pixel. Flow fades out where gradients are weaker than this, so
/// sensor noise on a blank wall is not motion.
constexpr float lambda = 4;

}  // namespace

LucasKanade::LucasKanade(Size size)
    : CoarseToFine(size, {0.5, 4, 25, false}, 1),
      warped_(size),
      scratch_({size.width, simd::LucasKanadeKernels::scratch_rows}) {}

void LucasKanade::refine(int /*level*/, const Plane& before, const Plane& after,
                         simd::FlowView flow) {
    simd::kernels().flow.lucas_kanade.refine(before, after, lambda, warped_, scratch_, flow);
}

}  // namespace gbhlfd
