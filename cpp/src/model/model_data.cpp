#include "model/model_data.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "encode/window_plan.hpp"
#include "model/migration.hpp"
#include "model/views.hpp"
#include "recipe/json.hpp"

namespace gbhlfd {
namespace {

/// Leaves probabilities all but even, and still in the order of the scores.
constexpr float undecided = 0.01F;
/// The log-odds of a class that needs motion, below the best still class, where nothing moves.
constexpr float ruled_out = 3;

const std::string& entry(const Archive& archive, const std::string& key) {
    const auto found = archive.metadata.find(key);
    if (found == archive.metadata.end()) {
        throw ModelError("the model's metadata lacks '" + key + "'");
    }
    return found->second;
}

std::vector<std::string> read_classes(const Archive& archive) {
    const Json list = parse_json(entry(archive, "classes"));
    if (!list.is_array() || list.empty() || list.size() > most_classes) {
        throw ModelError("a model must list 1 to " + std::to_string(most_classes) + " classes");
    }
    std::vector<std::string> names;
    for (const Json& name : list) {
        if (name.is_structured() || name.is_null()) {
            throw ModelError("a class name must be text or a number");
        }
        names.push_back(name.is_string() ? name.get<std::string>() : name.dump());
    }
    return names;
}

Behaviour read_behaviour(const Archive& archive) {
    const Json object = parse_json(entry(archive, "behaviour"));
    const auto count = [&](const char* key) {
        const bool valid = object.contains(key) && object[key].is_number_unsigned() &&
                           object[key].get<std::uint64_t>() < 1'000'000;
        return valid ? object[key].get<int>() : -1;
    };
    return {count("block_frames"), count("reach")};
}

}  // namespace

ModelData::ModelData(Archive contents)
    : archive(migrated(std::move(contents))),
      classes(read_classes(archive)),
      views(read_views(entry(archive, "views"))),
      behaviour(read_behaviour(archive)),
      codebooks(std::make_shared<const Codebooks>(Recipe::from_json(entry(archive, "recipe")),
                                                  archive.tensors)),
      rules(SegmentRules::from_json(entry(archive, "segment_rules"))),
      scorer(archive.tensors, codebooks->vector_size(), classes.size()),
      appearance(archive, classes.size()),
      familiarity(archive.tensors, *codebooks, classes.size()),
      sharpness(*values_of(archive.tensors, "sharpness", {1})),
      detection_gain(values_of(archive.tensors, "detection.gain", {classes.size()})),
      detection_offset(values_of(archive.tensors, "detection.offset", {classes.size()})),
      detection_rivalry(values_of(archive.tensors, "detection.rivalry", {2})),
      detection_still(values_of(archive.tensors, "detection.still", {classes.size()})) {
    if (rules.classes.size() != classes.size()) {
        throw ModelError("the model's segment_rules must have each of its classes");
    }
    for (std::size_t label = 0; label < classes.size(); ++label) {
        rules.classes[label].name = classes[label];
    }
    checked({codebooks, behaviour.block_frames, behaviour.reach});
    if (sharpness <= 0 || codebooks->recipe().frame_rate == 0) {
        throw ModelError("a model needs a positive sharpness and frame rate");
    }
    if (scorer.needs_mirror_image() && !codebooks->recipe().mirror) {
        throw ModelError("the tensor 'output.either_way' needs a recipe with mirror=true");
    }
}

void ModelData::score(const float* vector, Scratch& scratch, std::vector<float>& scores) const {
    const float* image = nullptr;
    if (scorer.needs_mirror_image()) {
        scratch.mirror_image.resize(codebooks->vector_size());
        codebooks->mirror(vector, scratch.mirror_image.data());
        image = scratch.mirror_image.data();
    }
    scorer.score(vector, image, scratch.hidden, scores);
}

Scorer::Linear ModelData::linearised(const float* vector, std::size_t label) const {
    Scorer::Linear linear = scorer.linearised(vector, label);
    if (linear.either_way) {
        std::vector<float> image(linear.weights.size());
        codebooks->mirror(linear.weights.data(), image.data());
        const auto score_by = [&](const std::vector<float>& weights) {
            return std::inner_product(weights.begin(), weights.end(), vector, 0.0);
        };
        if (score_by(image) > score_by(linear.weights)) {
            linear.weights = std::move(image);
        }
    }
    return linear;
}

bool ModelData::may_be_still() const {
    return std::any_of(detection_still, detection_still + classes.size(),
                       [](float flag) { return flag != 0; });
}

bool ModelData::was_seen_still(std::size_t label) const {
    return detection_still[label] != 0 || familiarity.has_prototype(label, false);
}

void ModelData::rule_out_motion(std::vector<float>& scores) const {
    float best = std::numeric_limits<float>::lowest();
    for (std::size_t label = 0; label < scores.size(); ++label) {
        best = was_seen_still(label) ? std::max(best, scores[label]) : best;
    }
    for (std::size_t label = 0; label < scores.size(); ++label) {
        if (!was_seen_still(label)) {
            scores[label] = std::min(scores[label], best - ruled_out / sharpness);
        }
    }
}

bool ModelData::is_known_at_rest(const float* vector, std::size_t label) const {
    Familiarity::Gist gist;
    familiarity.look_at(vector, false, gist);
    return was_seen_still(label) && familiarity.doubt(gist, label) == 0;
}

Result ModelData::classify(const float* vector, bool moved, const std::vector<float>& look) const {
    Result result;
    Scratch scratch;
    score(vector, scratch, result.scores);
    appearance.add_to(result.scores, look);
    if (!moved && may_be_still()) {
        rule_out_motion(result.scores);
    }
    const auto best = std::max_element(result.scores.begin(), result.scores.end());
    result.class_index = static_cast<int>(best - result.scores.begin());
    result.label = classes[result.class_index];
    const bool is_known = moved || is_known_at_rest(vector, result.class_index);
    result.probabilities = softmax(result.scores, is_known ? sharpness : undecided);
    return result;
}

}  // namespace gbhlfd
