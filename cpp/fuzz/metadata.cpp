// Any text in one entry of a model's metadata gives an Error, or a model that runs. In a whole file
// these entries are JSON inside JSON, which few mutations leave readable.
#include <cstdint>
#include <string>

#include "fixtures/noise.hpp"
#include "full_archive.hpp"
#include "trial.hpp"

namespace {

using gbhlfd::test::insist;

/// A trial is too short for most rules to matter, so they also get a minute of scores.
void try_rules(const gbhlfd::SegmentRules& rules) {
    insist(gbhlfd::SegmentRules::from_json(rules.to_json()).to_json() == rules.to_json());
    constexpr std::int64_t blocks = 300;
    constexpr std::int64_t frames = 5;
    gbhlfd::Segmenter segmenter(rules, 0.5F);
    gbhlfd::test::Noise noise;
    auto scores = noise.values(rules.classes.size(), 0, 1);
    for (std::int64_t number = 0; number < blocks; ++number) {
        if (number % 7 == 0) {
            scores = noise.values(rules.classes.size(), 0, 1);
        }
        const double start = static_cast<double>(number) * rules.block_seconds;
        gbhlfd::Block block{start, start + rules.block_seconds, number * frames,
                            (number + 1) * frames - 1};
        block.moved = number % 50 < 30;
        block.activity = block.moved ? 1.F : 0.F;
        block.ends_run = number % 100 == 99;
        segmenter.push(block, {scores.data(), scores.size()});
        insist(segmenter.ongoing().size() <= rules.classes.size());
    }
    for (const gbhlfd::Segment& segment : segmenter.ended()) {
        insist(segment.start <= segment.end && segment.start_frame <= segment.end_frame);
        insist(segment.score >= 0 && segment.score <= 1);
    }
}

}  // namespace

/// The first line is the entry's key, and the rest is its value.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const gbhlfd::Archive sound = gbhlfd::test::full_archive();
    const std::string text(data, data + size);
    const std::string key = text.substr(0, text.find('\n'));
    if (key == text || key == "recipe" || sound.metadata.count(key) == 0) {
        return -1;
    }
    gbhlfd::Archive archive = sound;
    archive.metadata[key] = text.substr(key.size() + 1);
    try {
        const gbhlfd::Model model = gbhlfd::test::model_of(archive);
        if (key == "segment_rules") {
            try_rules(model.segment_rules());
        }
        gbhlfd::test::run_model(model);
    } catch (const gbhlfd::Error&) {  // NOLINT(bugprone-empty-catch)
    }
    return 0;
}
