#pragma once

#include "frame/plane.hpp"
#include "frame/resampler.hpp"

namespace gbhlfd {

/// Tells whether anything moves. It looks at a small copy of the frame, in which sensor noise has
/// averaged out. It compares with the last frame in which something moved, and not with the frame
/// before, so slow motion adds up until it is noticed.
class MotionWatch {
  public:
    /// A change of this many grey levels is motion, whatever the noise.
    static constexpr float clear_change = 5;

    /// A smaller change than that counts from `least_change` on, if it stands out from the noise.
    explicit MotionWatch(float least_change = clear_change) : least_change_(least_change) {}

    void start(const Plane& frame);
    /// Whether it has been started with a frame of this size.
    [[nodiscard]] bool fits(const Plane& frame) const {
        return shrink_.input_size() == frame.size();
    }
    bool moved(const Plane& frame);

  private:
    [[nodiscard]] float threshold() const;

    float least_change_;
    Resampler shrink_;
    Plane anchor_;
    Plane newest_;
};

}  // namespace gbhlfd
