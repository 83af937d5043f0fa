#include "pool/dense_pooler.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "pool/voter.hpp"
#include "simd/dispatch.hpp"

namespace gbhlfd {
namespace {

using simd::bins;

/// Pools `rows` rows that lie `stride` apart, and interleaves their blocks in the output.
Taps tents(int pixels, int block, int rows, int stride) {
    return {rows * stride, pixels / block * rows, [=](int output, const Taps::Add& add) {
                const int index = output / rows;
                const double centre = (index + 0.5) * block;
                for (int pixel = std::max(0, (index - 1) * block);
                     pixel < std::min(pixels, (index + 2) * block); ++pixel) {
                    add(output % rows * stride + pixel,
                        std::max(0.0, 1 - std::abs(pixel + 0.5 - centre) / block));
                }
            }};
}

class DensePooler : public Pooler {
  public:
    DensePooler(const Branch& branch, BranchChannels channels, Size size)
        : branch_(branch),
          channels_(std::move(channels)),
          block_frames_(branch.lengths.front() / branch.time_cells),
          sums_stride_(simd::padded(size.width)),
          tent_(tents(size.width, branch.block_size, bins, sums_stride_),
                tents(size.height, branch.block_size, 1, size.height)),
          votes_(tent_.input_size()) {
        for (const ChannelSpec& spec : channels_.specs) {
            auto& sources = sources_.emplace_back();
            for (const Field component : components_of(spec.field)) {
                sources.push_back(
                    {component, Voter(bound_of(component), block_frames_),
                     simd::Aligned<std::uint32_t>(simd::elements(size.height, bins, sums_stride_)),
                     std::vector(branch.time_cells, Plane(tent_.output_size()))});
            }
            rows_.resize(
                std::max(rows_.size(), simd::elements(batch_rows, spec.descriptor_values)));
        }
    }

    void start(std::int64_t field, std::int64_t run) override {
        for (auto& sources : sources_) {
            for (Source& source : sources) {
                if (run_ % block_frames_ != 0) {
                    simd::kernels().vote.drain(sums_of(source), votes_);
                }
            }
        }
        first_field_ = field - run;
        run_ = run;
    }

    void advance(const Fields& fields, DescriptorSink& sink) override {
        const bool block_ends = ++run_ % block_frames_ == 0;
        for (std::size_t channel = 0; channel < sources_.size(); ++channel) {
            for (Source& source : sources_[channel]) {
                simd::kernels().vote.vote(
                    source.voter.ballot(fields.planes(source.component, 0), fields.weights(0)),
                    sums_of(source));
                if (block_ends) {
                    std::rotate(source.blocks.begin(), source.blocks.begin() + 1,
                                source.blocks.end());
                    simd::kernels().vote.drain(sums_of(source), votes_);
                    tent_.apply(votes_, source.blocks.back());
                }
            }
            if (block_ends && run_ >= branch_.lengths.front()) {
                describe(static_cast<int>(channel), sink);
            }
        }
    }

  private:
    struct Source {
        Field component;
        Voter voter;
        simd::Aligned<std::uint32_t> sums;
        /// The last few blocks in time, oldest first, each laid out [y][x][bin].
        std::vector<Plane> blocks;
    };

    [[nodiscard]] simd::SumsView sums_of(Source& source) const {
        return {source.sums.data(), sums_stride_};
    }

    void gather(int channel, int x, int y, float* out) const {
        for (const Source& source : sources_[channel]) {
            for (const Plane& blocks : source.blocks) {
                for (int row = y; row < y + branch_.cells; ++row) {
                    out = std::copy_n(blocks.row(row) + std::ptrdiff_t{x} * bins,
                                      branch_.cells * bins, out);
                }
            }
        }
    }

    void describe(int channel, DescriptorSink& sink) {
        const auto& pool = simd::kernels().pool;
        const auto normalise = branch_.root_sift ? pool.root_sift : pool.l2_normalise;
        const int values = channels_.specs[channel].descriptor_values;
        const int block = branch_.block_size;
        const int length = branch_.lengths.front();
        int count = 0;
        const auto flush = [&] {
            sink.take(channels_.first + channel, {rows_.data(), values, count}, patches_.data());
            count = 0;
        };
        for (int y = 0; y + branch_.cells <= tent_.output_size().height; ++y) {
            for (int x = 0; x + branch_.cells <= tent_.output_size().width / bins; ++x) {
                float* row = &rows_[simd::elements(count, values)];
                gather(channel, x, y, row);
                // What lies outside the gaze region is not described.
                if (normalise(row, values) == 0 && branch_.weighting == Weighting::gaze) {
                    continue;
                }
                patches_.at(count++) = {x * block, y * block, first_field_ + run_ - length,
                                        branch_.cells * block, length};
                if (count == batch_rows) {
                    flush();
                }
            }
        }
        flush();
    }

    Branch branch_;
    BranchChannels channels_;
    int block_frames_;
    int sums_stride_;
    Resampler tent_;
    Plane votes_;
    std::vector<std::vector<Source>> sources_;
    simd::Aligned<float> rows_;
    std::array<Patch, batch_rows> patches_{};
    std::int64_t first_field_ = 0;
    std::int64_t run_ = 0;
};

}  // namespace

std::unique_ptr<Pooler> make_dense_pooler(const Branch& branch, BranchChannels channels,
                                          Size size) {
    return std::make_unique<DensePooler>(branch, std::move(channels), size);
}

}  // namespace gbhlfd
