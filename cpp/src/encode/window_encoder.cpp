#include "encode/window_encoder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "pool/stream_memory.hpp"

namespace gbhlfd {
namespace {

int lag_of(const Recipe& recipe) {
    double total = 0;
    for (const Branch& branch : recipe.branches) {
        total += std::accumulate(branch.lengths.begin(), branch.lengths.end(), 0.0) *
                 branch.frame_step / static_cast<double>(branch.lengths.size());
    }
    return static_cast<int>(total / static_cast<double>(recipe.branches.size()) / 2);
}

}  // namespace

void WindowShape::validate() const {
    if (block_frames < 1 || block_frames > 1000 || reach < 0 || reach > 32) {
        throw ModelError(
            "a window needs blocks of 1 to 1000 frames, and a reach of 0 to 32 blocks");
    }
}

WindowEncoder::WindowEncoder(std::shared_ptr<const Codebooks> codebooks, WindowShape shape,
                             FlowFunction flow, Listener listener)
    : codebooks_(std::move(codebooks)),
      shape_(shape),
      listener_(std::move(listener)),
      lag_(lag_of(codebooks_->recipe())),
      scratch_(codebooks_->make_scratch()),
      window_sums_(codebooks_->empty_statistics()),
      window_{simd::Aligned<float>(codebooks_->vector_size())},
      extractor_(codebooks_->recipe(), {std::move(flow), std::nullopt, true}, *this) {
    shape.validate();
    const int kept = 2 * shape.reach + 2;
    std::size_t block_bytes = 0;
    for (const Statistics& channel : window_sums_) {
        block_bytes += channel.bytes();
    }
    check_buffer_size(kept * block_bytes);
    sums_.assign(kept, window_sums_);
    blocks_.resize(kept + lag_ / shape.block_frames + 2);
}

void WindowEncoder::push(const Frame& frame, double seconds, std::int64_t frame_number) {
    extractor_.push(frame, seconds, frame_number);
    latest_frame_ = frame_number;
}

void WindowEncoder::take(int channel, simd::RowsView rows, const Patch* /*patches*/) {
    codebooks_->accumulate(channel, rows, scratch_, sums(closed_)[channel]);
}

void WindowEncoder::reached(const Progress& progress) {
    if (progress.tick.restarts) {
        end_run(latest_.tick.time + extractor_.clock().period(), latest_frame_);
    }
    latest_ = progress;
    if (ticks_ % shape_.block_frames == 0) {
        if (begun_ > 0) {
            Block& last = block(begun_ - 1);
            last.end = progress.tick.time;
            last.last_frame = std::max(last.first_frame, progress.frame_number - 1);
        }
        block(begun_++) = {progress.tick.time, 0, progress.frame_number};
    }
    Block& current = block(begun_ - 1);
    current.moved = current.moved || progress.moved;
    if (ticks_++ == (closed_ + 1) * shape_.block_frames + lag_) {
        close_block();
    }
}

void WindowEncoder::close_block() {
    ++closed_;
    for (Statistics& channel : sums(closed_)) {
        channel.clear();
    }
    if (closed_ > shape_.reach) {
        report();
    }
}

void WindowEncoder::report() {
    const std::int64_t middle = reported_++;
    const std::int64_t first = std::max<std::int64_t>(0, middle - shape_.reach);
    const std::int64_t end = std::min(closed_, middle + shape_.reach + 1);
    bool described = false;
    for (std::size_t channel = 0; channel < window_sums_.size(); ++channel) {
        Statistics& total = window_sums_[channel];
        total.clear();
        for (std::int64_t index = first; index < end; ++index) {
            total.add(sums(index)[channel]);
        }
        codebooks_->encode(channel, total, window_.vector.data());
        described = described || total.count() > 0;
    }
    window_.moved = false;
    for (std::int64_t index = first; index < end; ++index) {
        window_.moved = window_.moved || (described && block(index).moved);
    }
    listener_(block(middle), window_);
}

void WindowEncoder::end_run(double time, std::int64_t last_frame) {
    if (begun_ == 0) {
        return;
    }
    Block& last = block(begun_ - 1);
    last.end = std::max(time, last.start);
    last.last_frame = last_frame;
    last.ends_run = true;
    while (closed_ < begun_) {
        close_block();
    }
    while (reported_ < begun_) {
        report();
    }
    ticks_ = begun_ = closed_ = reported_ = 0;
    for (Statistics& channel : sums(0)) {
        channel.clear();
    }
}

void WindowEncoder::finish(bool refuse_short) {
    end_run(extractor_.clock().end_time(), latest_frame_);
    if (refuse_short) {
        extractor_.finish();
    }
    extractor_.reset();
}

}  // namespace gbhlfd
