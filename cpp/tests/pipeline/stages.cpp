#include <doctest/doctest.h>

#include <algorithm>
#include <climits>
#include <map>
#include <vector>

#include "fixtures/random_model.hpp"
#include "fixtures/scene.hpp"
#include "gbhlfd/gbhlfd.hpp"

namespace gbhlfd::test {
namespace {

struct Step {
    Block block;
    std::vector<float> values;
};

BlockListener keeping_in(std::vector<Step>& steps) {
    return [&steps](const Block& block, Values values) {
        steps.push_back({block, {values.data, values.data + values.size}});
    };
}

template <typename Stage>
void replay(const std::vector<Step>& steps, Stage&& stage) {
    for (const Step& step : steps) {
        stage.push(step.block, {step.values.data(), step.values.size()});
    }
}

/// Each window's vector by its start, from a cut on.
std::map<double, std::vector<float>> vectors_from(const Cut& cut, const Model& model,
                                                  const std::vector<double>& times,
                                                  int still_from = INT_MAX) {
    const Scene scene({48, 36});
    std::map<double, std::vector<float>> vectors;
    WindowEncoder windows(model.window_plan(), [&](const Block& block, Values values) {
        if (block.first_frame >= cut.first_frame) {
            vectors[block.start].assign(values.data, values.data + values.size);
        }
    });
    BlockEncoder blocks(model.window_plan(),
                        [&](const Block& block, Values values) { windows.push(block, values); });
    blocks.enter(cut.clock);
    for (auto number = static_cast<std::size_t>(cut.entry_frame); number < times.size(); ++number) {
        blocks.push(scene.frame(std::min(static_cast<int>(number), still_from)), times[number],
                    number);
    }
    blocks.finish();
    return vectors;
}

}  // namespace

TEST_CASE("the stages, run one after another, give what a detector gives") {
    const Model model = random_model(small_preset("balanced"));
    const Scene scene;
    std::vector<Step> blocks;
    std::vector<Step> vectors;
    std::vector<Step> scores;
    BlockEncoder encoder(model.window_plan(), keeping_in(blocks));
    scene.play(encoder, 0, 60);
    encoder.finish();
    replay(blocks, WindowEncoder(model.window_plan(), keeping_in(vectors)));
    replay(vectors, WindowScorer(model, keeping_in(scores)));
    Segmenter segmenter(model.segment_rules(), 0.5F);
    replay(scores, segmenter);

    std::size_t seen = 0;
    Detector detector(model, {0.5F, [&](const WindowScores& window) {
                                  CHECK(window.raw == scores.at(seen++).values);
                              }});
    scene.play(detector, 0, 60);
    const std::vector<Segment>& found = detector.finish();
    CHECK(seen == 12);
    REQUIRE(found.size() == 1);
    REQUIRE(segmenter.ended().size() == 1);
    CHECK(found.front().score == segmenter.ended().front().score);
}

TEST_CASE("a stage refuses values of another length") {
    const Model model = random_model(small_preset("fast"));
    const std::vector<Step> odd{{{}, std::vector<float>(7)}};
    CHECK_THROWS_AS(replay(odd, WindowEncoder(model.window_plan(), nullptr)), Error);
    CHECK_THROWS_AS(replay(odd, WindowScorer(model, nullptr)), Error);
    CHECK_THROWS_AS(replay(odd, Segmenter(model.segment_rules(), 0.5F)), Error);
}

TEST_CASE("a stream that is entered at a cut gives the windows of the whole") {
    for (const char* name : {"fast", "gbh", "dense-hmg"}) {
        CAPTURE(name);
        const Model model = random_model(small_preset(name));
        CutFinder finder(model.window_plan());
        std::vector<double> times;
        std::vector<Cut> cuts;
        for (int number = 0; number < 420; ++number) {
            // Ten frames a second are blended up to the model's 25, and a gap follows.
            times.push_back(number / 10.0 + (number < 380 ? 0 : 60));
            if (const auto cut = finder.push(times.back(), number)) {
                cuts.push_back(*cut);
            }
        }
        REQUIRE(cuts.size() == 2);
        const auto whole = vectors_from({}, model, times);
        for (const Cut& cut : cuts) {
            const auto piece = vectors_from(cut, model, times);
            REQUIRE(piece.size() > 10);
            CHECK(std::equal(piece.begin(), piece.end(), whole.find(piece.begin()->first),
                             whole.end()));
        }
    }
}

TEST_CASE("a piece agrees with the whole wherever a long rest begins") {
    const Model model = random_model(small_preset("balanced"));
    CutFinder finder(model.window_plan());
    std::vector<double> times;
    std::optional<Cut> cut;
    for (int number = 0; number < 720; ++number) {
        times.push_back(number / 25.0);
        cut = cut ? cut : finder.push(times.back(), number);
    }
    REQUIRE(cut);
    for (const int still_from : {20, 540}) {
        const auto whole = vectors_from({}, model, times, still_from);
        const auto piece = vectors_from(cut.value_or(Cut{}), model, times, still_from);
        REQUIRE(piece.size() > 10);
        CHECK(
            std::equal(piece.begin(), piece.end(), whole.find(piece.begin()->first), whole.end()));
    }
}

TEST_CASE("a detector tells of frames that come too slowly") {
    std::vector<SparseStretch> told;
    DetectOptions options;
    options.on_sparse = [&](const SparseStretch& stretch) { told.push_back(stretch); };
    Detector detector(random_model(small_preset("fast")), options);
    const Scene scene;
    for (int number = 0; number <= 10; ++number) {
        detector.push(scene.frame(number), 2.0 * number);
    }
    CHECK(told.size() == 1);
    detector.finish();
    REQUIRE(told.size() == 2);
    CHECK(told.back().end == 20);
    CHECK(told.back().rate == 0.5);
}

}  // namespace gbhlfd::test
