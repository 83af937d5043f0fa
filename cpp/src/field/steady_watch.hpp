#pragma once

#include <optional>

#include "field/steady_light.hpp"
#include "frame/motion_watch.hpp"

namespace gbhlfd {

/// A MotionWatch that, if asked, sees each frame in the light of the one that it is compared with.
class SteadyWatch {
  public:
    explicit SteadyWatch(bool steady_light, float least_change = MotionWatch::clear_change)
        : steady_light_(steady_light), watch_(least_change) {}

    void start(const Plane& frame);
    [[nodiscard]] bool fits(const Plane& frame) const { return watch_.fits(frame); }
    bool moved(const Plane& frame);

  private:
    bool steady_light_;
    MotionWatch watch_;
    std::optional<SteadyLight> light_;
    Plane anchor_;
};

}  // namespace gbhlfd
