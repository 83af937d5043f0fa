#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "field/branch_frames.hpp"
#include "field/fields.hpp"
#include "field/rest_watch.hpp"
#include "field/steady_watch.hpp"
#include "frame/frame_clock.hpp"
#include "pool/close_frames.hpp"
#include "pool/pooler.hpp"

namespace gbhlfd {

/// A working frame that has been through every branch.
struct Progress {
    Tick tick;
    /// The caller's number for the frame that shows at the tick.
    std::int64_t frame_number = 0;
    /// Whether the frame was compared with an earlier one, and whether anything had moved.
    bool watched = false;
    bool moved = false;
    /// The part of the upright picture that the working frames show. The patches that end at this
    /// tick lie in it, in pixels of their branch's working frame.
    Region view = {};
    /// The first branch's frame, if it took one, and the fields that lead up to it, if their motion
    /// was computed.
    const Plane* grey = nullptr;
    const Fields* fields = nullptr;
    /// Whether the scene has long been at rest, and gave no descriptors. See `repeat_after`.
    bool repeated = false;
};

class ExtractionSink : public DescriptorSink {
  public:
    /// Follows the descriptors that end at a working frame.
    virtual void reached(const Progress& /*progress*/) {}
};

struct ExtractionOptions {
    FlowFunction flow = nullptr;
    std::optional<std::vector<Patch>> patches = std::nullopt;
    /// An endless stream is never held back to learn its length.
    bool endless = false;
    /// For a sink that can repeat what it has. Once a scene at rest has given nothing but its
    /// appearance for this many working frames, it is described only now and then.
    std::optional<int> repeat_after = std::nullopt;
};

/// Working frames after a checkpoint from which descriptors are free of what came before it.
int settling_frames(const Recipe& recipe);

/// Frames in, descriptors out: the one path under describing, recognising and detecting.
class Extractor {
  public:
    Extractor(Recipe recipe, ExtractionOptions options, ExtractionSink& sink);

    void push(const Frame& frame, double seconds, std::int64_t frame_number = 0);
    /// Hands over whatever was held back, and is then ready for another clip.
    /// Throws VideoError if no unbroken run of frames was long enough for a patch.
    void finish();
    /// Drops the clip in progress.
    void reset();
    /// Does the same, and goes on from the middle of a stream. Descriptors are wrong until the
    /// longest patch has passed.
    void enter(const ClockState& clock);

    [[nodiscard]] const FrameClock& clock() const { return clock_; }
    /// A patch that is being handed over, in pixels of its branch's frame of the whole picture.
    [[nodiscard]] Patch in_whole_picture(Patch patch, int branch) const;

  private:
    struct Path {
        Fields fields;
        std::unique_ptr<Pooler> pooler;
        std::int64_t field_count = 0;
        bool running = false;
        /// Whether its last frame was of the present view.
        bool in_view = false;
    };
    struct Held {
        BranchFrames frames;
        Progress progress;
    };

    void prepare(const Frame& frame);
    [[nodiscard]] std::unique_ptr<Pooler> make_pooler(int index, Size size) const;
    /// Whether any branch looks at the working frame this far into a run. The others are not made.
    [[nodiscard]] bool is_wanted(std::int64_t run) const;
    void keep(const Frame& frame, double seconds);
    void take_tick(const Frame& frame, bool is_this_frame, Progress progress);
    void hold(const BranchFrames& frames, Progress progress);
    void release_held();
    [[nodiscard]] std::string describe_gaps() const;
    /// `shown` are the frames of the view, or null if there are none yet.
    void process(const BranchFrames& whole, const BranchFrames* shown, Progress progress);
    [[nodiscard]] Step step_at(Tick tick) const;
    void watch(const Plane& grey, Progress& progress);
    void start_view(const BranchFrames* shown, Tick tick);
    void start_path(std::size_t index, const BranchFrames& frames, Tick tick);

    Recipe recipe_;
    ExtractionOptions options_;
    ExtractionSink* sink_;
    FrameClock clock_;
    SteadyWatch watch_;
    std::optional<RestWatch> rest_;
    BranchFramesMaker maker_;
    std::optional<CloseFrames> close_;
    std::vector<Path> paths_;
    BranchFrames newest_;
    BranchFrames previous_;
    BranchFrames blended_;
    Region visible_;
    Region view_;
    double newest_time_ = 0;
    double previous_time_ = 0;
    std::int64_t previous_number_ = 0;

    bool started_ = false;
    double first_time_ = 0;
    std::int64_t pushed_ = 0;
    bool holding_ = false;
    std::vector<Held> held_;
    int held_count_ = 0;
    bool watch_is_due_ = true;
    std::int64_t runs_ = 0;
    std::int64_t longest_run_ = 0;
};

}  // namespace gbhlfd
