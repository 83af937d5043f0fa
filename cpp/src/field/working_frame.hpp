#pragma once

#include <array>
#include <optional>

#include "field/gaze_region.hpp"
#include "field/saliency.hpp"
#include "frame/frame_scaler.hpp"

namespace gbhlfd {

/// All that a branch keeps of a frame. `weights` is empty when the branch has no weighting.
struct WorkingFrame {
    Plane grey;
    Plane weights;
};

/// Throws VideoError if the frame lacks the gaze point or weight map that the branch needs.
void check_side_inputs(const Branch& branch, const Frame& frame);

/// out = (1 - share) * earlier + share * later.
void blend(const WorkingFrame& earlier, const WorkingFrame& later, float share, WorkingFrame& out);

class WorkingFrameMaker {
  public:
    WorkingFrameMaker(const Branch& branch, Size size);

    [[nodiscard]] Size size() const { return scaler_.size(); }
    [[nodiscard]] WorkingFrame blank() const;
    void make_grey(const Frame& frame, Plane& out) { scaler_.to_grey(frame, colour_, out); }
    /// Does nothing in a branch without weighting.
    void make_weights(const Frame& frame, Plane& out);

  private:
    struct Attention {
        Attention(Size size, SaliencyOrder order);

        FrameScaler scaler;
        ImageSignature signature;
        GazeRegion region;
        std::array<Plane, 3> rgb;
        Plane saliency;
        Plane mask;
    };

    const Plane& weight_map(const Frame& frame);

    Colour colour_;
    Weighting weighting_;
    FrameScaler scaler_;
    std::optional<Attention> attention_;
    Plane given_;
    Resampler enlarge_;
};

}  // namespace gbhlfd
