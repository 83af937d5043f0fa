#include "gbhlfd/recognizer.hpp"

#include <utility>

#include "model/model_data.hpp"
#include "model/views.hpp"

namespace gbhlfd {

struct Recognizer::State {
    State(Model trained, FlowFunction flow, View view, WarningListener on_warning)
        : model(std::move(trained)),
          viewer(model, std::move(view), std::move(on_warning)),
          encoder(model.data().codebooks, std::move(flow)) {}

    Model model;
    Viewer viewer;
    ClipEncoder encoder;
};

Recognizer::Recognizer(const Model& model, FlowFunction flow, View view, WarningListener on_warning)
    : state_(std::make_unique<State>(model, std::move(flow), std::move(view),
                                     std::move(on_warning))) {}
Recognizer::Recognizer(Recognizer&& other) noexcept = default;
Recognizer& Recognizer::operator=(Recognizer&& other) noexcept = default;
Recognizer::~Recognizer() = default;

void Recognizer::push(const Frame& frame, double seconds) {
    state_->encoder.push(state_->viewer.only_region(frame), seconds);
}

Result Recognizer::finish(const std::vector<float>& appearance) {
    state_->viewer.reset();
    const Encoded& clip = state_->encoder.finish();
    return state_->model.data().classify(clip.vector.data(), clip.moved, appearance);
}

void Recognizer::reset() {
    state_->viewer.reset();
    state_->encoder.reset();
}

}  // namespace gbhlfd
