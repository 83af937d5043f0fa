#include <array>
#include <utility>

#include "encode/window_plan.hpp"
#include "frame/frame_clock.hpp"
#include "gbhlfd/pieces.hpp"
#include "pool/extractor.hpp"

// Nothing in a stream remembers past a checkpoint but the patches and windows that span it. So a
// piece is entered just before a checkpoint, and is exact once those have passed.
namespace gbhlfd {
namespace {

/// A tick may be blended from the last frame that any branch wanted, up to eight frames back.
constexpr int frames_before_checkpoint = 10;

/// Working frames from a checkpoint until every window is free of what came before it.
std::int64_t lead_in(const WindowPlan& plan) {
    return settling_frames(plan.codebooks->recipe()) + (plan.reach + 1) * plan.block_frames;
}

}  // namespace

class CutFinder::State {
  public:
    explicit State(const WindowPlan& plan)
        : clock_(checked(plan).codebooks->recipe().frame_rate), lead_in_(lead_in(plan)) {}

    std::optional<Cut> push(double seconds, std::int64_t frame_number) {
        clock_.check(seconds);
        const Cut here{frame_number, seconds, clock_.state(), frame_number};
        Cut& slot = recent_.at(frames_ % recent_.size());
        const Cut earlier = std::exchange(slot, here);
        std::optional<Cut> found;
        if (entry_ && here.clock.ticks >= exact_from_) {
            entry_->first_frame = frame_number;
            found = std::exchange(entry_, std::nullopt);
        }
        clock_.advance(seconds, [&](Tick tick) {
            if (tick.restarts()) {
                entry_.reset();
                found = ticks_since_cut_ >= checkpoint_frames / 2 ? here : found;
            } else if (tick.is_checkpoint() && !entry_ && frames_ >= recent_.size()) {
                entry_ = earlier;
                exact_from_ = tick.run + lead_in_;
            }
            // A time-lapse is all gaps. It gets no cuts, so that it is refused as a whole.
            ticks_since_cut_ += tick.run >= lead_in_ ? 1 : 0;
        });
        ++frames_;
        ticks_since_cut_ = found ? 0 : ticks_since_cut_;
        return found;
    }

  private:
    FrameClock clock_;
    std::int64_t lead_in_;
    std::array<Cut, frames_before_checkpoint> recent_{};
    std::size_t frames_ = 0;
    std::int64_t ticks_since_cut_ = 0;
    std::optional<Cut> entry_;
    std::int64_t exact_from_ = 0;
};

CutFinder::CutFinder(const WindowPlan& plan) : state_(std::make_unique<State>(plan)) {}
CutFinder::CutFinder(CutFinder&& other) noexcept = default;
CutFinder& CutFinder::operator=(CutFinder&& other) noexcept = default;
CutFinder::~CutFinder() = default;

std::optional<Cut> CutFinder::push(double seconds, std::int64_t frame_number) {
    return state_->push(seconds, frame_number);
}

}  // namespace gbhlfd
