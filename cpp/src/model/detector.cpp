#include "gbhlfd/detector.hpp"

#include <cmath>
#include <utility>

#include "model/model_data.hpp"
#include "model/segmenter.hpp"

namespace gbhlfd {

class Detector::State {
  public:
    State(Model model, const DetectOptions& options)
        : model_(std::move(model)),
          refuse_short_(options.refuse_short),
          segmenter_(model_.classes(), model_.data().behaviour.overlapping, options),
          windows_(model_.data().codebooks, model_.data().behaviour.window, options.flow,
                   [this](const Block& block, const Encoded& window) { score(block, window); }) {}

    const std::vector<Segment>& push(const Frame& frame, double seconds,
                                     std::optional<std::int64_t> frame_number) {
        segmenter_.forget();
        const std::int64_t number = frame_number.value_or(next_number_);
        windows_.push(frame, seconds, number);
        next_number_ = number + 1;
        return segmenter_.ended();
    }

    const std::vector<Segment>& finish() {
        segmenter_.forget();
        next_number_ = 0;
        windows_.finish(refuse_short_);
        return segmenter_.ended();
    }

    [[nodiscard]] double delay() const {
        const int block_frames = model_.data().behaviour.window.block_frames;
        return (windows_.delay() + Segmenter::delay * block_frames) / model_.recipe().frame_rate;
    }

  private:
    void score(const Block& block, const Encoded& window) {
        const ModelData& model = model_.data();
        model.score(window.vector.data(), scratch_, scores_);
        const bool possible = window.moved || model.behaviour.still_classes;
        for (std::size_t label = 0; label < scores_.size(); ++label) {
            const float evidence =
                model.detection_gain[label] * scores_[label] + model.detection_offset[label];
            scores_[label] = possible ? 1 / (1 + std::exp(-evidence)) : 0;
        }
        segmenter_.add(block, scores_);
    }

    Model model_;
    bool refuse_short_;
    Segmenter segmenter_;
    WindowEncoder windows_;
    ModelData::Scratch scratch_;
    std::vector<float> scores_;
    std::int64_t next_number_ = 0;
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

double Detector::delay() const {
    return state_->delay();
}

}  // namespace gbhlfd
