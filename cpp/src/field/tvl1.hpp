#pragma once

#include "field/coarse_to_fine.hpp"

namespace gbhlfd {

/// Zach, Pock and Bischof, "A duality based approach for realtime TV-L1 optical flow" (2007).
///
/// The flow d minimises the sum of |grad d_x| + |grad d_y| + lambda |r|. Each warp linearises the
/// residual around the flow so far, d0, with g the gradient of (I1 + I2(p + d0)) / 2:
///
///     r = I2(p + d0) - I1(p) + g . (d - d0)
///
/// and then repeats, with a dual vector q for each component of d:
///
///     d = d - g clamp(r / |g|^2, -lambda theta, lambda theta) + theta div q
///     q = (q + tau / theta grad d) / (1 + tau / theta |grad d|)
///
/// A median filter follows each warp, as in Wedel et al. (2009). The number of iterations is fixed,
/// so the cost hardly depends on the scene.
class TvL1 final : public CoarseToFine {
  public:
    struct Effort {
        int warps;
        int iterations;
    };
    /// The small levels are cheap, and leave the full size little to do.
    struct Schedule {
        Effort at_full_size;
        Effort when_reduced;
    };
    static constexpr Schedule thorough{{2, 15}, {4, 20}};
    /// Further from the minimum, but its motion boundaries tell actions apart as well.
    static constexpr Schedule quick{{1, 10}, {2, 10}};

    /// It halves the picture, down to 12 pixels.
    static constexpr Pyramid pyramid{0.5, 9, 12, false};

    TvL1(Size size, Schedule schedule);

  private:
    void refine(int level, const Plane& before, const Plane& after, simd::FlowView flow) override;

    Schedule schedule_;
    /// Each level uses the top left of these.
    Plane warped_;
    Plane residual_;
    Plane dual_;
    Plane scratch_;
};

}  // namespace gbhlfd
