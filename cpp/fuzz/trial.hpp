#pragma once

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "fixtures/random_model.hpp"
#include "fixtures/scene.hpp"
#include "gbhlfd/gbhlfd.hpp"
#include "pool/stream_memory.hpp"

namespace gbhlfd::test {

/// Stops the fuzzer, which then keeps the input.
inline void insist(bool condition) {
    if (!condition) {
        std::abort();
    }
}

inline const Scene& trial_scene() {
    static const Scene scene({37, 29}, PixelFormat::yuv420);
    return scene;
}

/// Whether a trial takes only a fraction of a second.
inline bool is_cheap(const Recipe& recipe) {
    const auto is_small = [](const Branch& branch) {
        return branch.short_side <= 64 && branch.patches <= 5000;
    };
    return std::all_of(recipe.branches.begin(), recipe.branches.end(), is_small) &&
           frames_for(recipe) <= 70 && stream_bytes(recipe, trial_scene().frame(0)) < 50'000'000;
}

/// Pushes enough frames for a patch, and returns what `finish` does with the `last` arguments.
template <typename Target, typename... Last>
auto trial(Target target, const Recipe& recipe, const Last&... last) {
    static const Image weights{2, 2, {0, 1, 0.5F, 1}};
    const double rate = recipe.frame_rate > 0 ? recipe.frame_rate : 25;
    for (int number = 0; number < frames_for(recipe); ++number) {
        Frame frame = trial_scene().frame(number);
        frame.weights = &weights;
        target.push(frame, number / rate);
    }
    return target.finish(last...);
}

/// Detects and recognises. Throws VideoError if the model's regions or masks do not suit the scene.
inline void run_model(const Model& model) {
    DetectOptions options;
    options.appearance = [](const Block& /*block*/, std::size_t /*region*/,
                            std::vector<float>& vector) { vector.front() = 1; };
    for (const Segment& segment : trial(Detector(model, options), model.recipe())) {
        insist(segment.start <= segment.end);
    }
    const std::vector<float> look(model.appearance().value_or(AppearanceSource{}).size, 1);
    const Frame frame = trial_scene().frame(0);
    const View one_region{{{"", {0, 0, frame.width, frame.height}}}};
    const Result result = trial(Recognizer(model, nullptr, one_region), model.recipe(), look);
    insist(result.label == model.classes().at(result.class_index));
}

}  // namespace gbhlfd::test
