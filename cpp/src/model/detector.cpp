#include "gbhlfd/detector.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "encode/window_plan.hpp"
#include "gbhlfd/errors.hpp"
#include "model/segment_list.hpp"
#include "model/views.hpp"
#include "pool/pooler.hpp"

namespace gbhlfd {

/// The stages of one region.
struct RegionChain : Pinned {
    RegionChain(const Model& model, const DetectOptions& options, std::size_t region)
        : segmenter(options.rules ? *options.rules : model.segment_rules(), options.threshold,
                    naming(options.on_window)),
          scorer(model, pushing_to(segmenter), options.appearance, region),
          windows(model.window_plan(), pushing_to(scorer)),
          blocks(model.window_plan(), pushing_to(windows), options.flow) {}

    template <typename Stage>
    static BlockListener pushing_to(Stage& stage) {
        return [&stage](const Block& block, Values values) { stage.push(block, values); };
    }

    WindowListener naming(const WindowListener& listener) {
        if (!listener) {
            return nullptr;
        }
        return [this, listener](const WindowScores& scores) {
            named_scores = scores;
            named_scores.region = name;
            listener(named_scores);
        };
    }

    std::string name;
    WindowScores named_scores;
    Segmenter segmenter;
    WindowScorer scorer;
    WindowEncoder windows;
    BlockEncoder blocks;
};

class Detector::State : Pinned {
  public:
    State(const Model& model, const DetectOptions& options)
        : model_(model),
          options_(options),
          rate_watch_(model.recipe().frame_rate),
          viewer_(model, options.view, options.on_warning) {
        if (options.rules && options.rules->classes.size() != model.classes().size()) {
            throw Error("the rules for segments must have each of the model's classes");
        }
        for (const std::string& label : model.classes()) {
            longest_label_ = std::max(longest_label_, label.size());
        }
        fit_chains();
    }

    const std::vector<Segment>& push(const Frame& frame, double seconds,
                                     std::optional<std::int64_t> frame_number) {
        const Frame masked = viewer_.masked(frame);
        fit_chains();
        clear_lists();
        for (std::size_t region = 0; region < chains_.size(); ++region) {
            RegionChain& chain = *chains_[region];
            chain.segmenter.forget();
            chain.blocks.push(viewer_.cropped(masked, region), seconds, frame_number);
            add_to_lists(chain);
        }
        report(rate_watch_.push(seconds));
        return ended_.segments();
    }

    const std::vector<Segment>& finish() {
        viewer_.reset();
        clear_lists();
        report(rate_watch_.finish());
        for (const auto& chain : chains_) {
            chain->segmenter.forget();
            // All saw the same times. Only the last refuses, so that every one is ready again.
            chain->blocks.finish(options_.refuse_short && chain == chains_.back());
            add_to_lists(*chain);
        }
        return ended_.segments();
    }

    [[nodiscard]] const std::vector<Segment>& ongoing() const { return ongoing_.segments(); }

    [[nodiscard]] double delay(std::size_t label) const {
        const WindowPlan plan = model_.window_plan();
        const int frames = plan.reach * plan.block_frames + patch_lag(model_.recipe());
        return frames / model_.recipe().frame_rate + chains_.front()->segmenter.delay(label);
    }

    [[nodiscard]] double delay() const {
        double longest = 0;
        for (std::size_t label = 0; label < model_.classes().size(); ++label) {
            longest = std::max(longest, delay(label));
        }
        return longest;
    }

    [[nodiscard]] const View& view() const { return viewer_.view(); }

  private:
    /// In one region, as a rule. More would only cost an allocation.
    static constexpr std::size_t most_at_once = 16;

    /// One chain for each region, or for the whole picture.
    void fit_chains() {
        const std::vector<NamedRegion>& regions = view().regions;
        std::size_t longest_name = 0;
        chains_.resize(std::max<std::size_t>(regions.size(), 1));
        for (std::size_t region = 0; region < chains_.size(); ++region) {
            if (!chains_[region]) {
                chains_[region] = std::make_unique<RegionChain>(model_, options_, region);
            }
            chains_[region]->name = regions.empty() ? std::string_view() : regions[region].name;
            longest_name = std::max(longest_name, chains_[region]->name.size());
        }
        ended_.reserve(chains_.size() * most_at_once, longest_label_, longest_name);
        ongoing_.reserve(chains_.size() * most_at_once, longest_label_, longest_name);
    }

    void add_to_lists(const RegionChain& chain) {
        for (const Segment& segment : chain.segmenter.ended()) {
            ended_.add(segment, segment.label, chain.name);
        }
        for (const Segment& segment : chain.segmenter.ongoing()) {
            ongoing_.add(segment, segment.label, chain.name);
        }
    }

    void clear_lists() {
        ended_.clear();
        ongoing_.clear();
    }

    void report(const std::optional<SparseStretch>& stretch) const {
        if (stretch && options_.on_sparse) {
            options_.on_sparse(*stretch);
        }
    }

    Model model_;
    DetectOptions options_;
    RateWatch rate_watch_;
    Viewer viewer_;
    std::vector<std::unique_ptr<RegionChain>> chains_;
    std::size_t longest_label_ = 0;
    SegmentList ended_;
    SegmentList ongoing_;
};

Detector::Detector(const Model& model, const DetectOptions& options)
    : state_(std::make_unique<State>(model, options)) {}
Detector::Detector(Detector&& other) noexcept = default;
Detector& Detector::operator=(Detector&& other) noexcept = default;
Detector::~Detector() = default;

const std::vector<Segment>& Detector::push(const Frame& frame, double seconds,
                                           std::optional<std::int64_t> frame_number) {
    return state_->push(frame, seconds, frame_number);
}

const std::vector<Segment>& Detector::finish() {
    return state_->finish();
}

const std::vector<Segment>& Detector::ongoing() const {
    return state_->ongoing();
}

double Detector::delay() const {
    return state_->delay();
}

double Detector::delay(std::size_t class_index) const {
    return state_->delay(class_index);
}

const View& Detector::view() const {
    return state_->view();
}

}  // namespace gbhlfd
