#pragma once

#include <cstdint>

#include "field/steady_watch.hpp"
#include "frame/frame_clock.hpp"

namespace gbhlfd {

/// Tells when a scene is at rest, so that its motion need not be computed. It is at rest once
/// nothing has stirred for `frames_before_rest`. A stir is far fainter than what counts as motion.
class RestWatch {
  public:
    static constexpr int frames_before_rest = 12;
    /// A frame is compared with one that is at most this much older.
    static constexpr int longest_comparison = 24;
    /// Working frames after which nothing earlier is remembered.
    static constexpr int memory = longest_comparison + 2 * frames_before_rest;

    explicit RestWatch(bool steady_light) : watch_(steady_light, least_stir) {}

    void start(const Plane& frame, Tick tick) {
        watch_.start(frame);
        stirred_at_ = seen_at_ = tick.run;
        moved_at_ = tick.run - frames_before_rest;
    }

    /// `moved` says that motion was seen in another way.
    void see(const Plane& frame, Tick tick, bool moved) {
        stirred_at_ = watch_.moved(frame) || moved ? tick.run : stirred_at_;
        moved_at_ = moved ? tick.run : moved_at_;
        if (tick.run / longest_comparison != seen_at_ / longest_comparison) {
            watch_.start(frame);
        }
        seen_at_ = tick.run;
    }

    /// In working frames. It is not positive unless the scene is at rest.
    [[nodiscard]] std::int64_t time_at_rest() const {
        return seen_at_ - stirred_at_ - frames_before_rest;
    }
    /// Whether there have lately been stirs at most.
    [[nodiscard]] bool is_faint() const { return seen_at_ - moved_at_ > frames_before_rest; }

  private:
    static constexpr float least_stir = 1.5F;

    SteadyWatch watch_;
    std::int64_t stirred_at_ = 0;
    std::int64_t moved_at_ = 0;
    std::int64_t seen_at_ = 0;
};

}  // namespace gbhlfd
