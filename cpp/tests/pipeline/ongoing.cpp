#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "fixtures/random_model.hpp"
#include "fixtures/scene.hpp"
#include "gbhlfd/gbhlfd.hpp"

namespace gbhlfd::test {
namespace {

Block fifth_of_a_second(std::int64_t index) {
    const auto start = static_cast<double>(index) / 5;
    return {start, start + 0.2, 5 * index, 5 * index + 4, true};
}

std::set<std::string> labels_of(const std::vector<Segment>& segments) {
    std::set<std::string> labels;
    for (const Segment& segment : segments) {
        labels.insert(segment.label);
    }
    return labels;
}

SegmentRules drawn_rules(std::mt19937& random) {
    SegmentRules rules{{{"a"}, {"b"}}, random() % 2 == 0};
    for (ClassRules& own : rules.classes) {
        own.least_seconds = static_cast<double>(random() % 2 * (random() % 150)) / 100;
        own.least_blocks = static_cast<int>(random() % 4);
        own.gap_seconds = static_cast<double>(random() % 3) * 0.21;
        own.smoothing = static_cast<int>(random() % 3);
        own.fine_edges = random() % 4 > 0;
        own.start_trim = static_cast<double>(random() % 50) / 100;
        own.end_trim = static_cast<double>(random() % 50) / 100;
    }
    return rules;
}

}  // namespace

TEST_CASE("a segment is ongoing from the block that makes it sure") {
    SegmentRules rules{{{"a"}}};
    rules.of("a").smoothing = 0;
    int first_sure = 2;
    SUBCASE("by its blocks") {}
    SUBCASE("by its seconds") {
        rules.of("a").least_seconds = 1;
        first_sure = 4;
    }
    Segmenter segmenter(rules, 0.5F);
    const float score = 0.9F;
    for (int index = 0; index < 8; ++index) {
        segmenter.push(fifth_of_a_second(index), {&score, 1});
        CHECK(segmenter.ongoing().size() == (index >= first_sure ? 1 : 0));
    }
    CHECK(segmenter.ongoing().at(0).start == 0);
    CHECK(segmenter.ongoing().at(0).end_frame == 39);
    CHECK(segmenter.ended().empty());
}

TEST_CASE("whatever the rules and scores, an ongoing segment stays until it has ended") {
    std::size_t announced = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        Segmenter segmenter(drawn_rules(random), 0.5F);
        std::vector<float> scores(2);
        std::set<std::string> before;
        bool all_stayed = true;
        for (int index = 0; index < 200; ++index) {
            for (float& score : scores) {
                score = random() % 3 == 0 ? static_cast<float>(random() % 101) / 100 : score;
            }
            Block block = fifth_of_a_second(index);
            block.ends_run = index % 100 == 99;
            segmenter.forget();
            segmenter.push(block, {scores.data(), scores.size()});
            const auto ended = labels_of(segmenter.ended());
            const auto ongoing = labels_of(segmenter.ongoing());
            for (const std::string& label : before) {
                all_stayed = all_stayed && ended.count(label) + ongoing.count(label) > 0;
                announced += ended.count(label);
            }
            before = ongoing;
        }
        CHECK(all_stayed);
        CHECK(before.empty());
    }
    CHECK(announced > 1000);
}

TEST_CASE("a detector lists each region's ongoing segment until it is finished") {
    DetectOptions options;
    options.view.regions = {{"left", {0, 0, 30, 36}}, {"right", {18, 0, 30, 36}}};
    Detector detector(random_model(small_preset("fast")), options);
    Scene({48, 36}).play(detector, 0, 80);
    const std::vector<Segment> ongoing = detector.ongoing();
    const std::vector<Segment>& ended = detector.finish();
    REQUIRE(ongoing.size() == 2);
    for (const Segment& early : ongoing) {
        CHECK(std::any_of(ended.begin(), ended.end(), [&](const Segment& whole) {
            return whole.region == early.region && whole.label == early.label &&
                   whole.start == early.start && whole.end > early.end;
        }));
    }
    CHECK(ongoing.front().region == "left");
    CHECK(detector.ongoing().empty());
}

}  // namespace gbhlfd::test
