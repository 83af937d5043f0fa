#include <doctest/doctest.h>

#include <limits>
#include <set>
#include <string>
#include <vector>

#include "fixtures/random_model.hpp"
#include "fixtures/scene.hpp"
#include "gbhlfd/gbhlfd.hpp"

namespace gbhlfd::test {
namespace {

/// The first two classes each score one of the vector's values.
Archive archive_with_appearance() {
    Archive archive = random_archive(small_preset("fast"));
    archive.metadata["appearance"] =
        R"({"name": "a/b", "revision": "c", "digest": "d", "frames": 8, "seconds": 0.6, "size": 2})";
    archive.tensors["appearance.mean"] = {{2}, {1, 1}};
    archive.tensors["appearance.radius"] = {{1}, {2}};
    archive.tensors["appearance.weights"] = {{3, 2}, {10, 0, 0, 10, 0, 0}};
    return archive;
}

std::vector<float> scores_of_clip(const Model& model, const std::vector<float>& appearance) {
    Recognizer recognizer(model);
    Scene().play(recognizer, 0, 30);
    return recognizer.finish(appearance).scores;
}

}  // namespace

TEST_CASE("a clip's appearance adds to its scores, and a far one weighs no more than a usual one") {
    const Model model = model_of(archive_with_appearance());
    CHECK(model.appearance().value_or(AppearanceSource{}).name == "a/b");
    const std::vector<float> plain = scores_of_clip(random_model(small_preset("fast")), {});
    CHECK(scores_of_clip(model, {1, 1}) == plain);
    CHECK(scores_of_clip(model, {2, 1})[0] == doctest::Approx(plain[0] + 5));
    CHECK(scores_of_clip(model, {301, -399})[1] == doctest::Approx(plain[1] - 8));
}

TEST_CASE("a missing or bad appearance vector is refused") {
    const Model model = model_of(archive_with_appearance());
    CHECK_THROWS_AS(scores_of_clip(model, {}), ModelError);
    CHECK_THROWS_AS(scores_of_clip(model, {1, std::numeric_limits<float>::infinity()}), ModelError);
    CHECK_THROWS_AS(scores_of_clip(random_model(small_preset("fast")), {1, 1}), ModelError);
    CHECK_THROWS_AS(Detector{model}, ModelError);
    Archive archive = archive_with_appearance();
    archive.tensors["appearance.radius"] = {{1}, {0}};
    CHECK_THROWS_AS(model_of(archive), ModelError);
}

TEST_CASE("a detector asks for each region's appearance") {
    Archive archive = archive_with_appearance();
    archive.tensors["detection.gain"] = {{3}, {1, 1, 1}};
    archive.tensors["appearance.weights"] = {{3, 2}, {50, 0, 0, 50, 0, 0}};
    DetectOptions options;
    options.view.regions = {{"one", {0, 0, 48, 36}}, {"other", {0, 0, 48, 36}}};
    options.appearance = [](const Block& /*block*/, std::size_t region,
                            std::vector<float>& vector) {
        vector.at(region) = 9;
        vector.at(1 - region) = -9;
    };
    std::set<std::string> regions;
    options.on_window = [&](const WindowScores& window) {
        regions.emplace(window.region);
        const std::size_t own = window.region == "one" ? 0 : 1;
        CHECK(window.raw.at(own) > 0.99F);
        CHECK(window.raw.at(1 - own) < 0.01F);
    };
    Detector detector(model_of(archive), options);
    Scene({48, 36}).play(detector, 0, 60);
    detector.finish();
    CHECK(regions.size() == 2);
}

}  // namespace gbhlfd::test
