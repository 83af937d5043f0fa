#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "gbhlfd/errors.hpp"
#include "gbhlfd/stages.hpp"
#include "model/model_data.hpp"

// With the log-odds e = gain x score + offset, and r the highest e of the other classes,
//
//     raw = sigmoid(e - weight x max(0, r - level) - doubt)
//
// Where nothing moved, a class that needs motion scores 0, and is no rival.
namespace gbhlfd {
namespace {

/// A class with lower log-odds is not worth the product with its prototype.
constexpr float beyond_doubt = -3;

/// Unknown activity looks a little like several classes, where a known one looks like its own.
void subtract_rivals(std::vector<float>& evidence, float weight, float level) {
    float best = level;
    float second = level;
    for (const float own : evidence) {
        second = std::max(second, std::min(own, best));
        best = std::max(best, own);
    }
    for (float& own : evidence) {
        own -= weight * ((own == best ? second : best) - level);
    }
}

}  // namespace

struct WindowScorer::State {
    Model model;
    BlockListener listener;
    AppearanceFunction appearance;
    std::size_t region;
    ModelData::Scratch scratch = {};
    std::vector<float> scores = {};
    std::vector<float> look = {};
    Familiarity::Gist gist = {};
};

WindowScorer::WindowScorer(const Model& model, BlockListener listener,
                           AppearanceFunction appearance, std::size_t region)
    : state_(std::make_unique<State>(
          State{model, std::move(listener), std::move(appearance), region})) {
    state_->gist.values.reserve(model.data().codebooks->vector_size());
    if (const auto& source = model.appearance()) {
        if (!state_->appearance) {
            throw ModelError("the model needs an AppearanceFunction for the vectors of " +
                             source->name);
        }
        state_->look.resize(source->size);
    }
}
WindowScorer::WindowScorer(WindowScorer&& other) noexcept = default;
WindowScorer& WindowScorer::operator=(WindowScorer&& other) noexcept = default;
WindowScorer::~WindowScorer() = default;

void WindowScorer::push(const Block& block, Values vector) {
    const ModelData& model = state_->model.data();
    if (vector.size != model.codebooks->vector_size()) {
        throw Error("the vector does not have the model's length");
    }
    std::vector<float>& scores = state_->scores;
    if (!block.moved && !model.may_be_still()) {
        scores.assign(model.classes.size(), 0);
        state_->listener(block, {scores.data(), scores.size()});
        return;
    }
    model.score(vector.data, state_->scratch, scores);
    if (model.appearance.source()) {
        state_->appearance(block, state_->region, state_->look);
        model.appearance.add_to(scores, state_->look);
    }
    for (std::size_t label = 0; label < scores.size(); ++label) {
        const bool possible = block.moved || model.detection_still[label] != 0;
        scores[label] =
            possible ? model.detection_gain[label] * scores[label] + model.detection_offset[label]
                     : -std::numeric_limits<float>::infinity();
    }
    subtract_rivals(scores, model.detection_rivalry[0], model.detection_rivalry[1]);
    bool has_gist = false;
    for (std::size_t label = 0; label < scores.size(); ++label) {
        float evidence = scores[label];
        if (evidence > beyond_doubt && model.familiarity.has_prototype(label, block.moved)) {
            if (!std::exchange(has_gist, true)) {
                model.familiarity.look_at(vector.data, block.moved, state_->gist);
            }
            evidence -= model.familiarity.doubt(state_->gist, label);
        }
        scores[label] = std::isnan(evidence) ? 0 : 1 / (1 + std::exp(-evidence));
    }
    state_->listener(block, {scores.data(), scores.size()});
}

}  // namespace gbhlfd
