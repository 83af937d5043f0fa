#include "model/migration.hpp"

#include <algorithm>

#include "gbhlfd/recipe.hpp"
#include "gbhlfd/segment_rules.hpp"
#include "recipe/json.hpp"

namespace gbhlfd {
namespace {

/// Version 1 had one time scale, which is ClassRules' default, and one flag for stillness.
void give_each_class_its_rules(Archive& archive) {
    const Json classes = parse_json(archive.metadata["classes"]);
    // Too many classes are refused later.
    const std::size_t count = std::min(classes.size(), most_classes);
    Json behaviour = parse_json(archive.metadata["behaviour"]);
    try {
        const double rate = Recipe::from_json(archive.metadata["recipe"]).frame_rate;
        const SegmentRules rules{std::vector<ClassRules>(count),
                                 behaviour.at("overlapping").get<bool>(),
                                 behaviour.at("block_frames").get<double>() / rate};
        archive.metadata["segment_rules"] = rules.to_json();
        Tensor& still = archive.tensors["detection.still"];
        still.shape = {count};
        still.values.assign(count, behaviour.at("still_classes").get<bool>() ? 1.F : 0.F);
    } catch (const Json::exception&) {
        throw ModelError(
            "the model's behaviour lacks 'overlapping', 'still_classes' or 'block_frames'");
    }
    behaviour.erase("overlapping");
    behaviour.erase("still_classes");
    archive.metadata["behaviour"] = behaviour.dump();
}

/// Version 1 gave all the fields of a branch without parts the first of its `dimensions`.
void give_each_field_its_dimensions(Archive& archive) {
    Recipe recipe = Recipe::from_json(archive.metadata["recipe"]);
    for (Branch& branch : recipe.branches) {
        if (branch.pooling != Pooling::parts) {
            branch.dimensions.resize(1);
        }
    }
    archive.metadata["recipe"] = recipe.to_json();
}

}  // namespace

Archive migrated(Archive archive) {
    if (const auto recipe = archive.metadata.find("recipe"); recipe != archive.metadata.end()) {
        recipe->second = Recipe::from_json(recipe->second).to_json();
    }
    if (archive.metadata.count("segment_rules") == 0) {
        give_each_class_its_rules(archive);
        give_each_field_its_dimensions(archive);
    }
    archive.metadata.try_emplace("views", "[]");
    archive.tensors.try_emplace("detection.rivalry", Tensor{{2}, {0, 0}});
    return archive;
}

}  // namespace gbhlfd
