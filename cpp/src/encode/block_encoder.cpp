#include <algorithm>
#include <utility>
#include <vector>

#include "encode/window_plan.hpp"
#include "gbhlfd/stages.hpp"
#include "pool/box_finder.hpp"
#include "pool/extractor.hpp"

namespace gbhlfd {

/// A patch counts in the block that holds its end, less the lag. So blocks are begun as their
/// frames come, and closed a lag later. In a long rest, a block repeats the statistics of the one
/// that a window has just let go, so the windows stay as they are.
class BlockEncoder::State : private ExtractionSink {
  public:
    State(const WindowPlan& plan, BlockListener listener, FlowFunction flow,
          ExtractionSink* observer)
        : codebooks_(checked(plan).codebooks),
          block_frames_(plan.block_frames),
          lag_(patch_lag(codebooks_->recipe())),
          listener_(std::move(listener)),
          observer_(observer),
          scratch_(codebooks_->make_scratch()),
          sums_(codebooks_->empty_statistics()),
          recent_(window_blocks(plan), {simd::Aligned<float>(packed_size(sums_))}),
          blocks_(lag_ / block_frames_ + 3),
          boxes_(codebooks_->recipe().branches.front()),
          extractor_(codebooks_->recipe(),
                     {std::move(flow), std::nullopt, true, repeat_after(plan, observer)}, *this) {}

    void enter(const ClockState& clock) {
        forget_run();
        extractor_.enter(clock);
    }

    void push(const Frame& frame, double seconds, std::optional<std::int64_t> frame_number) {
        const std::int64_t number = frame_number.value_or(latest_frame_ + 1);
        extractor_.push(frame, seconds, number);
        latest_frame_ = number;
    }

    void finish(bool refuse_short) {
        end_run(extractor_.clock().end_time());
        latest_frame_ = -1;
        if (refuse_short) {
            extractor_.finish();
        }
        extractor_.reset();
    }

  private:
    struct Packed {
        simd::Aligned<float> values;
        std::size_t size = 0;
    };

    /// An observer is shown every patch.
    static std::optional<int> repeat_after(const WindowPlan& plan, const ExtractionSink* observer) {
        const int window_and_block = (window_blocks(plan) + 1) * plan.block_frames;
        return observer == nullptr ? std::optional(window_and_block) : std::nullopt;
    }

    Block& block(std::int64_t index) { return blocks_[index % blocks_.size()]; }

    void take(int channel, simd::RowsView rows, const Patch* patches) override {
        if (observer_ != nullptr) {
            observer_->take(channel, rows, patches);
        }
        codebooks_->accumulate(channel, rows, scratch_, sums_[channel]);
    }

    void reached(const Progress& progress) override {
        if (observer_ != nullptr) {
            observer_->reached(progress);
        }
        const Tick& tick = progress.tick;
        if (tick.restarts()) {
            end_run(latest_tick_ + extractor_.clock().period());
        }
        latest_tick_ = tick.time;
        stirred_ = stirred_ || progress.fields != nullptr;
        repeats_ = repeats_ || progress.repeated;
        // The motion up to a block's first frame happened in the block before.
        if (progress.grey != nullptr) {
            boxes_.add(*progress.grey, progress.view, progress.fields);
        }
        if (tick.run % block_frames_ == 0) {
            const Region box = boxes_.take();
            if (begun_ > 0) {
                Block& last = block(begun_ - 1);
                last.box = box;
                last.end = tick.time;
                last.last_frame = std::max(last.first_frame, progress.frame_number - 1);
            }
            block(begun_++) = {tick.time, 0, progress.frame_number};
        } else if (begun_ == 0) {
            return;  // The stream was entered in the middle of a block.
        }
        Block& current = block(begun_ - 1);
        current.moved = current.moved || progress.moved;
        watched_ = (tick.run % block_frames_ == 0 ? 0 : watched_) + (progress.watched ? 1.F : 0.F);
        if (progress.watched) {
            current.activity += ((progress.moved ? 1.F : 0.F) - current.activity) / watched_;
        }
        if (ticks_++ == (closed_ + 1) * block_frames_ + lag_) {
            close_block();
        }
    }

    void close_block() {
        const auto is_empty = [](const Statistics& channel) { return channel.count() == 0; };
        Packed& packed = recent_[closed_ % recent_.size()];
        if (stirred_ || !repeats_) {
            float* end = packed.values.data();
            if (!std::all_of(sums_.begin(), sums_.end(), is_empty)) {
                for (const Statistics& channel : sums_) {
                    end = channel.pack(end);
                }
            }
            packed.size = end - packed.values.data();
        }
        forget_block();
        listener_(block(closed_++), {packed.values.data(), packed.size});
    }

    void forget_block() {
        stirred_ = repeats_ = false;
        for (Statistics& channel : sums_) {
            channel.clear();
        }
    }

    void end_run(double time) {
        if (begun_ > 0) {
            Block& last = block(begun_ - 1);
            last.end = std::max(time, last.start);
            last.last_frame = latest_frame_;
            last.ends_run = true;
            last.box = boxes_.take();
        }
        while (closed_ < begun_) {
            close_block();
        }
        forget_run();
    }

    void forget_run() {
        ticks_ = begun_ = closed_ = 0;
        forget_block();
    }

    std::shared_ptr<const Codebooks> codebooks_;
    int block_frames_;
    int lag_;
    BlockListener listener_;
    ExtractionSink* observer_;
    Codebooks::Scratch scratch_;
    std::vector<Statistics> sums_;
    /// Whether any step of the block that closes next was computed whole, and any was repeated.
    bool stirred_ = false;
    bool repeats_ = false;
    /// A ring of a window's closed blocks.
    std::vector<Packed> recent_;
    /// A ring of the blocks that are begun and not closed.
    std::vector<Block> blocks_;
    std::int64_t ticks_ = 0;
    std::int64_t begun_ = 0;
    std::int64_t closed_ = 0;
    /// How many frames of the newest block were looked at for motion.
    float watched_ = 0;
    double latest_tick_ = 0;
    std::int64_t latest_frame_ = -1;
    BoxFinder boxes_;
    Extractor extractor_;
};

BlockEncoder::BlockEncoder(const WindowPlan& plan, BlockListener listener, FlowFunction flow,
                           ExtractionSink* observer)
    : state_(std::make_unique<State>(plan, std::move(listener), std::move(flow), observer)) {}
BlockEncoder::BlockEncoder(BlockEncoder&& other) noexcept = default;
BlockEncoder& BlockEncoder::operator=(BlockEncoder&& other) noexcept = default;
BlockEncoder::~BlockEncoder() = default;

void BlockEncoder::enter(const ClockState& clock) {
    state_->enter(clock);
}

void BlockEncoder::push(const Frame& frame, double seconds,
                        std::optional<std::int64_t> frame_number) {
    state_->push(frame, seconds, frame_number);
}

void BlockEncoder::finish(bool refuse_short) {
    state_->finish(refuse_short);
}

}  // namespace gbhlfd
