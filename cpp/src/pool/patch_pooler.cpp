#include "pool/patch_pooler.hpp"

#include <algorithm>
#include <utility>

#include "pool/patch_context.hpp"
#include "pool/patch_reader.hpp"

namespace gbhlfd {
namespace {

class PatchPooler : public Pooler {
  public:
    PatchPooler(const Branch& branch, BranchChannels channels, Size finest,
                std::unique_ptr<Sampler> sampler)
        : channels_(std::move(channels)),
          lattice_(lattice_of(branch, finest)),
          sampler_(std::move(sampler)),
          readers_(make_readers(branch, finest)),
          motion_(lattice_, branch.pooling == Pooling::moving
                                ? readers_.front().planes()
                                : std::vector<const IntegralPlanes*>()),
          with_context_(branch.context),
          with_still_patches_(branch.still_patches),
          context_(sampler_->most_at_once()) {
        for (const ChannelSpec& spec : channels_.specs) {
            rows_.resize(std::max(rows_.size(), simd::elements(batch_rows, stride_of(spec))));
        }
    }

    void expect(const std::vector<int>& runs) override { sampler_->expect(runs); }

    // Only differences between planes are read, so the sums need no clearing.
    void start(std::int64_t field, std::int64_t run) override {
        first_field_ = field - run;
        run_ = run;
        sampler_->start(run);
        for (PatchReader& reader : readers_) {
            reader.take_plane();
        }
        motion_.take_plane();
    }

    void advance(const Fields& fields, DescriptorSink& sink) override {
        sampler_->see(fields.live());
        const bool on_lattice = ++run_ % lattice_.step == 0;
        for (PatchReader& reader : readers_) {
            reader.add(fields);
            if (on_lattice) {
                reader.take_plane();
            }
        }
        if (!on_lattice) {
            return;
        }
        motion_.take_plane();
        const std::vector<Patch>& moving = sampler_->choose(first_field_, run_, motion_);
        // A picture in which nothing moves still has an appearance, which HOG alone describes.
        // Noise must not choose its patches, or it would look unlike the same picture without.
        const Step step = fields.step();
        const bool is_still = with_still_patches_ && step != Step::repeated &&
                              (moving.empty() || step == Step::faint);
        describe_all(moving, &motion_, sink,
                     [&](Field field) { return !is_still || field != Field::hog; });
        if (const auto* still = is_still ? sampler_->choose_still(first_field_, run_) : nullptr) {
            describe_all(*still, nullptr, sink, [](Field field) { return field == Field::hog; });
        }
    }

  private:
    static int stride_of(const ChannelSpec& spec) { return simd::padded(spec.descriptor_values); }

    [[nodiscard]] std::vector<PatchReader> make_readers(const Branch& branch, Size finest) const {
        std::vector<PatchReader> readers;
        readers.reserve(channels_.specs.size());
        for (const ChannelSpec& spec : channels_.specs) {
            readers.emplace_back(branch, spec, lattice_, finest, *sampler_);
        }
        return readers;
    }

    template <typename IsWanted>
    void describe_all(const std::vector<Patch>& patches, const MotionMeter* motion,
                      DescriptorSink& sink, IsWanted is_wanted) {
        if (with_context_) {
            context_.measure(patches, motion);
        }
        for (std::size_t channel = 0; channel < readers_.size(); ++channel) {
            if (is_wanted(channels_.specs[channel].field)) {
                describe(channel, patches, sink);
            }
        }
    }

    void describe(std::size_t channel, const std::vector<Patch>& patches, DescriptorSink& sink) {
        const ChannelSpec& spec = channels_.specs[channel];
        const int stride = stride_of(spec);
        for (std::size_t first = 0; first < patches.size(); first += batch_rows) {
            const std::size_t count = std::min<std::size_t>(batch_rows, patches.size() - first);
            readers_[channel].read(&patches[first], count, rows_.data(), stride);
            for (std::size_t index = 0; with_context_ && index < count; ++index) {
                std::copy_n(context_.of(first + index).begin(), context_values,
                            &rows_[index * stride + spec.histogram_values]);
            }
            sink.take(channels_.first + static_cast<int>(channel),
                      {rows_.data(), stride, static_cast<int>(count)}, &patches[first]);
        }
    }

    BranchChannels channels_;
    Lattice lattice_;
    std::unique_ptr<Sampler> sampler_;
    std::vector<PatchReader> readers_;
    MotionMeter motion_;
    bool with_context_;
    bool with_still_patches_;
    PatchContext context_;
    simd::Aligned<float> rows_;
    std::int64_t first_field_ = 0;
    std::int64_t run_ = 0;
};

}  // namespace

std::unique_ptr<Pooler> make_patch_pooler(const Branch& branch, BranchChannels channels,
                                          Size finest, std::unique_ptr<Sampler> sampler) {
    return std::make_unique<PatchPooler>(branch, std::move(channels), finest, std::move(sampler));
}

}  // namespace gbhlfd
