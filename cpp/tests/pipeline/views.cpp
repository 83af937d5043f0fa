#include <doctest/doctest.h>

#include <map>
#include <string>
#include <vector>

#include "fixtures/random_model.hpp"
#include "fixtures/scene.hpp"
#include "gbhlfd/gbhlfd.hpp"

namespace gbhlfd::test {
namespace {

using ScoresByRegion = std::map<std::string, std::vector<float>>;

ScoresByRegion scores_in(const Model& model, const Scene& scene, const View& view) {
    ScoresByRegion scores;
    DetectOptions options;
    options.view = view;
    options.on_window = [&](const WindowScores& window) {
        std::vector<float>& own = scores[window.region];
        own.insert(own.end(), window.raw.begin(), window.raw.end());
    };
    Detector detector(model, options);
    scene.play(detector, 0, 40);
    for (const Segment& segment : detector.finish()) {
        CHECK(scores.count(segment.region) == 1);
    }
    return scores;
}

Model model_with_a_crop() {
    Archive archive = random_archive(small_preset("fast"));
    archive.metadata["views"] = R"([{"width": 61, "height": 47, "cropped": true,
        "regions": [{"name": "", "area": [20, 5, 40, 40]}],
        "ignore": [{"width": 0, "height": 0, "rectangles": [[50, 0, 20, 9]]}]}])";
    return model_of(archive);
}

std::vector<float> clip_scores(Recognizer recognizer, const Scene& scene) {
    scene.play(recognizer, 0, 40);
    return recognizer.finish().scores;
}

}  // namespace

TEST_CASE("each region scores as it does alone, in any format and orientation") {
    const Model model = random_model(small_preset("fast"));
    const NamedRegion left{"left", {0, 0, 30, 47}};
    const NamedRegion right{"right", {30, 7, 31, 40}};
    const Mask mask{{{25, 40, 99, 99}}};
    for (const PixelFormat format : {PixelFormat::bgr, PixelFormat::yuv420, PixelFormat::nv12}) {
        const Scene scene({61, 47}, format, {true, false, true});
        ScoresByRegion apart = scores_in(model, scene, {{left}, {mask}});
        apart.merge(scores_in(model, scene, {{right}, {mask}}));
        CHECK(apart.size() == 2);
        CHECK(scores_in(model, scene, {{left, right}, {mask}}) == apart);
    }
}

TEST_CASE("a model's crop and masks apply to its own shape, unless the whole is asked for") {
    const Model model = model_with_a_crop();
    const Model plain = random_model(small_preset("fast"));
    const View known = model.views().front().view;
    const View whole{{}, {}, true};
    const Scene scene;
    CHECK(scores_in(model, scene, {}) == scores_in(plain, scene, known));
    CHECK(scores_in(model, scene, whole) == scores_in(plain, scene, {}));
    CHECK(clip_scores(Recognizer(model), scene) ==
          clip_scores(Recognizer(plain, nullptr, known), scene));
    CHECK(clip_scores(Recognizer(model), scene) != clip_scores(Recognizer(plain), scene));

    std::vector<std::string> warnings;
    const auto warn = [&](const std::string& text) { warnings.push_back(text); };
    const Scene twice({122, 94});
    const View doubled{{{"", {40, 10, 80, 80}}}, {Mask{{{100, 0, 40, 18}}}}};
    CHECK(clip_scores(Recognizer(model, nullptr, {}, warn), twice) ==
          clip_scores(Recognizer(plain, nullptr, doubled), twice));
    CHECK(warnings.size() == 1);
    CHECK_THROWS_AS(clip_scores(Recognizer(model), Scene({48, 48})), VideoError);
}

TEST_CASE("a window's score is the sum over its patches") {
    for (const std::string& name : Recipe::preset_names()) {
        CAPTURE(name);
        const Model model = random_model(small_preset(name));
        std::size_t patches = 0;
        Explainer explainer(model, [&](const Evidence& evidence) {
            double sum = evidence.bias;
            for (const PatchEvidence& patch : evidence.patches) {
                sum += patch.value;
            }
            patches += evidence.patches.size();
            CHECK(sum == doctest::Approx(evidence.score).epsilon(0.01));
        });
        Scene({48, 36}).play(explainer, 0, frames_for(model.recipe()));
        explainer.finish();
        CHECK(patches > 0);
    }
}

}  // namespace gbhlfd::test
