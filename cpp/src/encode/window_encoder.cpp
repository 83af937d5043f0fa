#include <algorithm>
#include <utility>
#include <vector>

#include "encode/window_plan.hpp"
#include "gbhlfd/errors.hpp"
#include "gbhlfd/stages.hpp"

namespace gbhlfd {

/// A window is a sum of blocks, so overlap costs no second extraction. It is summed afresh each
/// time, so nothing drifts.
class WindowEncoder::State {
  public:
    State(const WindowPlan& plan, BlockListener listener)
        : codebooks_(checked(plan).codebooks),
          reach_(plan.reach),
          listener_(std::move(listener)),
          sums_(codebooks_->empty_statistics()),
          vector_(codebooks_->vector_size()) {
        recent_.assign(window_blocks(plan), {{}, false, simd::Aligned<float>(packed_size(sums_))});
    }

    void push(const Block& block, Values statistics) {
        Entry& newest = entry(added_);
        if (statistics.size != 0 && statistics.size != newest.statistics.size()) {
            throw Error("the block's statistics are not of these codebooks");
        }
        newest.block = block;
        newest.described = statistics.size > 0;
        std::copy_n(statistics.data, statistics.size, newest.statistics.begin());
        ++added_;
        while (reported_ < added_ - (block.ends_run ? 0 : reach_)) {
            report(reported_++);
        }
        if (block.ends_run) {
            added_ = reported_ = 0;
        }
    }

  private:
    struct Entry {
        Block block;
        bool described = false;
        simd::Aligned<float> statistics;
    };

    Entry& entry(std::int64_t index) { return recent_[index % recent_.size()]; }

    void report(std::int64_t middle) {
        const std::int64_t first = std::max<std::int64_t>(0, middle - reach_);
        const std::int64_t end = std::min(added_, middle + reach_ + 1);
        std::size_t offset = 0;
        for (std::size_t channel = 0; channel < sums_.size(); ++channel) {
            Statistics& total = sums_[channel];
            total.clear();
            for (std::int64_t index = first; index < end; ++index) {
                if (entry(index).described) {
                    total.add_packed(&entry(index).statistics[offset]);
                }
            }
            codebooks_->encode(channel, total, vector_.data());
            offset += total.packed_size();
        }
        bool described = false;
        bool moved = false;
        for (std::int64_t index = first; index < end; ++index) {
            described = described || entry(index).described;
            moved = moved || entry(index).block.moved;
        }
        Block block = entry(middle).block;
        block.moved = described && moved;
        if (!block.moved) {
            codebooks_->put_to_rest(vector_.data());
        }
        listener_(block, {vector_.data(), vector_.size()});
    }

    std::shared_ptr<const Codebooks> codebooks_;
    int reach_;
    BlockListener listener_;
    std::vector<Statistics> sums_;
    simd::Aligned<float> vector_;
    /// A ring, indexed by the number of the block in its run.
    std::vector<Entry> recent_;
    std::int64_t added_ = 0;
    std::int64_t reported_ = 0;
};

WindowEncoder::WindowEncoder(const WindowPlan& plan, BlockListener listener)
    : state_(std::make_unique<State>(plan, std::move(listener))) {}
WindowEncoder::WindowEncoder(WindowEncoder&& other) noexcept = default;
WindowEncoder& WindowEncoder::operator=(WindowEncoder&& other) noexcept = default;
WindowEncoder::~WindowEncoder() = default;

void WindowEncoder::push(const Block& block, Values statistics) {
    state_->push(block, statistics);
}

}  // namespace gbhlfd
