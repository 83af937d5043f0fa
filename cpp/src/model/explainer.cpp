#include "gbhlfd/explainer.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "frame/geometry.hpp"
#include "gbhlfd/errors.hpp"
#include "model/model_data.hpp"
#include "model/views.hpp"
#include "pool/lattice.hpp"

// Each value v_j of a window's vector is a normalised sum s_j, to which patch p gives s_jp.
// With the gains g_j = v_j / s_j held fixed, and the classifier's weights w_j:
//
//     score = bias + sum over p of (sum over j of w_j g_j s_jp)
namespace gbhlfd {

class Explainer::State : private ExtractionSink {
  public:
    State(const Model& model, EvidenceListener listener, const ExplainOptions& options)
        : model_(model),
          codebooks_(*model.data().codebooks),
          channels_(channels_of(model.recipe())),
          reach_(model.window_plan().reach),
          class_index_(options.class_index),
          listener_(std::move(listener)),
          scratch_(codebooks_.make_scratch()),
          sums_(codebooks_.empty_statistics()),
          viewer_(model, options.view, options.on_warning),
          windows_(model.window_plan(),
                   [this](const Block& block, Values vector) { explain(block, vector.data); }),
          blocks_(
              model.window_plan(),
              [this](const Block& block, Values statistics) { close(block, statistics); },
              options.flow, this) {
        if (class_index_ && static_cast<std::size_t>(*class_index_) >= model.classes().size()) {
            throw Error("the model has no class " + std::to_string(*class_index_));
        }
    }

    void push(const Frame& frame, double seconds, std::optional<std::int64_t> frame_number) {
        const Frame seen = viewer_.only_region(frame);
        if (lattices_.empty()) {
            for (const Branch& branch : model_.recipe().branches) {
                const Size finest = working_size(seen, finest_short_side(branch));
                lattices_.push_back(lattice_of(branch, finest).size);
            }
        }
        blocks_.push(seen, seconds, frame_number);
    }

    void finish() {
        viewer_.reset();
        lattices_.clear();
        blocks_.finish(true);
    }

  private:
    struct Described {
        int channel;
        Patch patch;
        simd::Aligned<float> row;
        PatchEvidence place;
    };
    struct Kept {
        std::vector<Described> descriptors;
        std::vector<float> statistics;
    };

    void take(int channel, simd::RowsView rows, const Patch* patches) override {
        for (int index = 0; index < rows.count; ++index) {
            const float* row = rows.data + index * rows.stride;
            unplaced_.push_back({channel, patches[index], {row, row + rows.stride}, {}});
        }
    }

    void reached(const Progress& progress) override {
        for (Described& described : unplaced_) {
            described.place = place_of(described, progress);
            open_.push_back(std::move(described));
        }
        unplaced_.clear();
    }

    [[nodiscard]] PatchEvidence place_of(const Described& described,
                                         const Progress& progress) const {
        const int branch = channels_[described.channel].branch;
        const Patch& patch = described.patch;
        const Region& view = progress.view;
        const auto across = [&](int x) {
            return view.x + x * view.width / lattices_[branch].width;
        };
        const auto down = [&](int y) {
            return view.y + y * view.height / lattices_[branch].height;
        };
        const int x = across(patch.x);
        const int y = down(patch.y);
        const Recipe& recipe = model_.recipe();
        const double seconds =
            patch.length * recipe.branches[branch].frame_step / recipe.frame_rate;
        return {{x, y, across(patch.x + patch.size) - x, down(patch.y + patch.size) - y},
                progress.tick.time - seconds,
                progress.tick.time};
    }

    void close(const Block& block, Values statistics) {
        kept_.push_back(
            {std::exchange(open_, {}), {statistics.data, statistics.data + statistics.size}});
        windows_.push(block, statistics);
        if (block.ends_run) {
            kept_.clear();
            middle_ = 0;
        }
    }

    void explain(const Block& block, const float* vector) {
        const ModelData& model = model_.data();
        ModelData::Scratch scratch;
        std::vector<float> scores;
        model.score(vector, scratch, scores);
        const auto best = std::max_element(scores.begin(), scores.end()) - scores.begin();
        const int chosen = class_index_.value_or(static_cast<int>(best));
        Scorer::Linear linear = model.linearised(vector, chosen);
        apply_gains(vector, linear.weights);
        Evidence evidence{block, chosen, scores[chosen], linear.bias, {}};
        for (const Kept& kept : kept_) {
            for (const Described& described : kept.descriptors) {
                evidence.patches.emplace_back(described.place).value =
                    value_of(described, linear.weights);
            }
        }
        if (middle_ < reach_) {
            ++middle_;
        } else {
            kept_.pop_front();
        }
        listener_(evidence);
    }

    /// Turns the weights of the vector's values into weights of the window's sums.
    void apply_gains(const float* vector, std::vector<float>& weights) {
        std::vector<float> gains(weights.size());
        std::size_t offset = 0;
        for (std::size_t channel = 0; channel < sums_.size(); ++channel) {
            Statistics& total = sums_[channel];
            total.clear();
            for (const Kept& kept : kept_) {
                if (!kept.statistics.empty()) {
                    total.add_packed(&kept.statistics[offset]);
                }
            }
            offset += total.packed_size();
            codebooks_.for_each_sum(channel, total, [&](std::size_t index, float sum) {
                gains[index] = std::isnormal(sum) ? vector[index] / sum : 0;
            });
        }
        std::transform(gains.begin(), gains.end(), weights.begin(), weights.begin(),
                       std::multiplies<>());
    }

    float value_of(const Described& described, const std::vector<float>& weights) {
        Statistics& own = sums_[described.channel];
        own.clear();
        const auto stride = static_cast<std::ptrdiff_t>(described.row.size());
        codebooks_.accumulate(described.channel, {described.row.data(), stride, 1}, scratch_, own);
        double value = 0;
        codebooks_.for_each_sum(described.channel, own, [&](std::size_t index, float sum) {
            value += double{weights[index]} * sum;
        });
        return static_cast<float>(value);
    }

    Model model_;
    const Codebooks& codebooks_;
    std::vector<ChannelSpec> channels_;
    int reach_;
    std::optional<int> class_index_;
    EvidenceListener listener_;
    Codebooks::Scratch scratch_;
    std::vector<Statistics> sums_;
    /// The size of each branch's frame, in the pixels that its patches count.
    std::vector<Size> lattices_;
    /// Descriptors wait for their tick, which says where the view was, and then for their block.
    std::vector<Described> unplaced_;
    std::vector<Described> open_;
    /// The blocks of the next window, and the place of its middle one.
    std::deque<Kept> kept_;
    int middle_ = 0;
    Viewer viewer_;
    WindowEncoder windows_;
    BlockEncoder blocks_;
};

Explainer::Explainer(const Model& model, EvidenceListener listener, const ExplainOptions& options)
    : state_(std::make_unique<State>(model, std::move(listener), options)) {}
Explainer::Explainer(Explainer&& other) noexcept = default;
Explainer& Explainer::operator=(Explainer&& other) noexcept = default;
Explainer::~Explainer() = default;

void Explainer::push(const Frame& frame, double seconds, std::optional<std::int64_t> frame_number) {
    state_->push(frame, seconds, frame_number);
}

void Explainer::finish() {
    state_->finish();
}

}  // namespace gbhlfd
