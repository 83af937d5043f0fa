#include "encode/clip_encoder.hpp"

#include <utility>

namespace gbhlfd {

ClipEncoder::ClipEncoder(std::shared_ptr<const Codebooks> codebooks, FlowFunction flow)
    : codebooks_(std::move(codebooks)),
      scratch_(codebooks_->make_scratch()),
      result_{simd::Aligned<float>(codebooks_->vector_size())},
      extractor_(codebooks_->recipe(), {std::move(flow)}, *this) {
    for (const Statistics& empty : codebooks_->empty_statistics()) {
        statistics_.emplace_back(empty);
    }
}

void ClipEncoder::take(int channel, simd::RowsView rows, const Patch* /*patches*/) {
    codebooks_->accumulate(channel, rows, scratch_, statistics_[channel].recent());
}

void ClipEncoder::reached(const Progress& progress) {
    moved_ = moved_ || progress.moved;
    ++frames_;
}

const Encoded& ClipEncoder::finish() {
    try {
        extractor_.finish();
    } catch (...) {
        reset();
        throw;
    }
    bool described = false;
    for (std::size_t channel = 0; channel < statistics_.size(); ++channel) {
        const Statistics& total = statistics_[channel].total();
        codebooks_->encode(channel, total, result_.vector.data());
        described = described || total.count() > 0;
    }
    result_.moved = moved_ && described;
    if (!result_.moved) {
        codebooks_->put_to_rest(result_.vector.data());
    }
    result_.frames = frames_;
    reset();
    return result_;
}

void ClipEncoder::reset() {
    extractor_.reset();
    for (LongStatistics& channel : statistics_) {
        channel.clear();
    }
    moved_ = false;
    frames_ = 0;
}

}  // namespace gbhlfd
