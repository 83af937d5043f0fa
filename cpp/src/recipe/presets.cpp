#include <algorithm>
#include <sstream>
#include <utility>

#include "gbhlfd/errors.hpp"
#include "recipe/settings.hpp"

namespace gbhlfd {
namespace {

using Preset = std::pair<std::string, Recipe>;

/// Shi, Laganiere and Petriu, section 4.3.
Recipe part_model(const std::string& name, std::vector<Field> fields) {
    Branch branch;
    branch.name = name;
    branch.fields = std::move(fields);
    const Field field = branch.fields.front();
    if (field != Field::gbh) {
        branch.smoothing = 0;
    }
    if (field == Field::hog || field == Field::hog3d) {
        branch.short_side = 240;
        branch.smallest_size = 24;
    } else if (field != Field::gbh) {
        branch.colour = Colour::luma;
    }
    if (field == Field::hog3d) {
        branch.dimensions = {48, 96};
    }
    return {{branch}};
}

/// Zuo and others, section 4.1.
Recipe dense_blocks(Field field, Weighting weighting) {
    Branch branch;
    branch.name = name_of(field);
    branch.short_side = 180;
    branch.colour = Colour::luma;
    branch.smoothing = 0;
    branch.fields = {field};
    branch.flow = FlowMethod::horn_schunck;
    branch.weighting = weighting;
    branch.pooling = Pooling::dense;
    branch.lengths = {12};
    branch.root_sift = true;
    branch.dimensions = {72};
    branch.words = 256;
    Recipe recipe{{branch}};
    recipe.classifier = Classifier::network;
    return recipe;
}

/// What our presets share. docs/presets.md describes it.
Branch moving_patches(const std::string& name, FlowMethod flow, int short_side, int patches) {
    Branch branch;
    branch.name = name;
    branch.short_side = short_side;
    branch.colour = Colour::luma;
    branch.smoothing = 0;
    // Half the cost, and video at half the rate then looks the same.
    branch.frame_step = 2;
    branch.fields = {Field::mbh, Field::gbh, Field::hof};
    branch.flow = flow;
    branch.steady = true;
    branch.steady_light = true;
    branch.pooling = Pooling::moving;
    branch.grain = short_side < 120 ? 2 : 4;
    branch.smallest_size = short_side / 5;
    branch.lengths = {2, 4, 8, 12};
    branch.patches = patches;
    branch.context = true;
    branch.follow = true;
    branch.root_sift = true;
    branch.dimensions = {48};
    branch.whiten = true;
    branch.temperature = 2;
    branch.posterior_floor = 0.01;
    branch.word_norm = true;
    branch.field_weights = {1, 0.7};
    return branch;
}

/// A branch of `balanced` or `accurate`. MBH says the most, so it keeps the most values.
Branch with_fields(Branch branch, std::vector<Field> fields, std::vector<double> weights) {
    branch.dimensions.clear();
    for (const Field field : fields) {
        const int usual = field == Field::hog ? 32 : 48;
        branch.dimensions.push_back(field == Field::mbh ? 96 : usual);
        branch.still_patches = branch.still_patches || field == Field::hog;
    }
    branch.fields = std::move(fields);
    branch.field_weights = std::move(weights);
    branch.word_dimensions = 32;
    branch.brighten = true;
    return branch;
}

Branch main_branch(int patches, std::vector<double> weights) {
    return with_fields(moving_patches("main", FlowMethod::integer_tvl1, 120, patches),
                       {Field::mbh, Field::hof, Field::outline, Field::silhouette, Field::hog},
                       std::move(weights));
}

Recipe ours(std::vector<Branch> branches, int words, int codebook_sample) {
    Recipe recipe{std::move(branches)};
    for (Branch& branch : recipe.branches) {
        branch.words = words;
    }
    recipe.classifier = Classifier::ridge;
    recipe.mirror = true;
    recipe.quick_decoding = true;
    recipe.skip_rest = true;
    recipe.codebook_sample = codebook_sample;
    recipe.codebook_iterations = 10;
    return recipe;
}

Recipe fast() {
    Branch coarse = moving_patches("coarse", FlowMethod::lucas_kanade, 80, 4500);
    coarse.smallest_size = 18;
    coarse.dimensions = {32};
    coarse.field_weights = {1, 0.8};
    return ours({coarse}, 96, 30000);
}

Recipe balanced() {
    return ours({main_branch(6400, {1.4, 0.65, 0.52, 0.6, 0.48})}, 128, 40000);
}

Recipe accurate() {
    Branch main = main_branch(14000, {1.2, 0.7, 0.7, 0.7, 0.5});
    main.frame_step = 1;
    main.lengths = {4, 8, 16, 24};
    Branch smooth = with_fields(moving_patches("smooth", FlowMethod::integer_tvl1, 120, 6400),
                                {Field::mbh}, {0.7});
    smooth.flow_scale = 0.67;
    const Branch fine = with_fields(moving_patches("fine", FlowMethod::integer_tvl1, 168, 12000),
                                    {Field::mbh, Field::outline}, {0.8, 0.45});
    return ours({main, smooth, fine}, 256, 60000);
}

std::vector<Preset> single_presets() {
    Recipe tvl1 = part_model("mbh", {Field::mbhx, Field::mbhy});
    tvl1.branches.front().flow = FlowMethod::tvl1;
    std::vector<Preset> presets{
        {"fast", fast()},
        {"balanced", balanced()},
        {"accurate", accurate()},
        {"gbh", part_model("gbh", {Field::gbh})},
        {"hog", part_model("hog", {Field::hog})},
        {"hog3d", part_model("hog3d", {Field::hog3d})},
        {"hof", part_model("hof", {Field::hof})},
        {"mbh", part_model("mbh", {Field::mbhx, Field::mbhy})},
        {"mbh-tvl1", tvl1},
    };
    for (const auto& [prefix, weighting] :
         {std::pair{"sm-", Weighting::saliency}, std::pair{"dense-", Weighting::none},
          std::pair{"groi-", Weighting::gaze}}) {
        for (const Field field : {Field::hog, Field::hmg, Field::hof, Field::mbhx, Field::mbhy}) {
            presets.emplace_back(prefix + name_of(field), dense_blocks(field, weighting));
        }
    }
    return presets;
}

/// Branches that differ only in their fields become one, so they share a frame and a flow.
void add_branch(Recipe& recipe, const Branch& added) {
    for (Branch& branch : recipe.branches) {
        Branch alike = added;
        alike.name = branch.name;
        alike.fields = branch.fields;
        if (Recipe{{alike}}.to_json() == Recipe{{branch}}.to_json()) {
            branch.fields.insert(branch.fields.end(), added.fields.begin(), added.fields.end());
            return;
        }
    }
    recipe.branches.push_back(added);
}

Recipe single_preset(const std::string& name) {
    for (auto& [known, recipe] : single_presets()) {
        if (known == name) {
            return std::move(recipe);
        }
    }
    throw ModelError("unknown preset '" + name + "'; the presets are " +
                     listed(Recipe::preset_names()));
}

}  // namespace

std::vector<std::string> Recipe::preset_names() {
    std::vector<std::string> names;
    for (const Preset& preset : single_presets()) {
        names.push_back(preset.first);
    }
    names.insert(names.end(), {"gbh+mbh", "gbh+mbh-tvl1", "gbh+hof", "hog+hof"});
    return names;
}

Recipe Recipe::preset(const std::string& name) {
    // With a separator at the end, an empty last term is seen, and refused, like any other.
    std::istringstream terms(name + '+');
    std::string term;
    std::getline(terms, term, '+');
    Recipe recipe = single_preset(term);
    while (std::getline(terms, term, '+')) {
        for (const Branch& branch : single_preset(term).branches) {
            add_branch(recipe, branch);
        }
        recipe.validate();
    }
    return recipe;
}

}  // namespace gbhlfd
