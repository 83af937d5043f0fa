#pragma once

#include <vector>

#include "field/flow.hpp"
#include "frame/plane.hpp"
#include "frame/resampler.hpp"
#include "simd/flow_kernels.hpp"

namespace gbhlfd {

/// A flow that starts from zero on the smallest level of a pyramid, and is enlarged and refined on
/// each larger one. A frame is described once, and serves both of the pairs that it belongs to.
///
/// The level at scale s is the frame blurred with sigma (1 / s - 1) / 2 and sampled linearly.
class CoarseToFine : public FlowStream {
  public:
    void start(const Plane& frame) final;
    void advance(const Plane& frame, Plane& along_x, Plane& along_y) final;

    struct Pyramid {
        /// Each level's size over that of the one before.
        double ratio;
        /// At most this many levels follow the full size, and none has a shorter side than this.
        int reductions;
        int shortest_side;
        /// Whether the full size is blurred too, with [1, 2, 1] / 4.
        bool blur_full_size;
    };

  protected:
    /// A description is a stack of `depth` layers (see simd/flow_kernels.hpp).
    CoarseToFine(Size size, Pyramid pyramid, int depth);

  private:
    /// By default, a frame is described by its own values.
    virtual void describe(simd::PlaneView image, Plane& description);
    /// `level` is 0 at the full size.
    virtual void refine(int level, const Plane& before, const Plane& after,
                        simd::FlowView flow) = 0;

    struct Level {
        Resampler from_frame;
        /// Enlarges this level's flow to the next finer level, and to that level's pixels.
        Resampler to_finer;
        Plane before;
        Plane after;
        /// Empty at the full size, where the caller's planes are used.
        Plane along_x;
        Plane along_y;
    };

    /// Uses `image`, which has the level's size, as scratch.
    void take(const Plane& frame, Level& level, Plane& image);

    std::vector<Level> levels_;
    Plane full_size_;
};

}  // namespace gbhlfd
