#pragma once

#include <array>
#include <string_view>

#include "gbhlfd/recipe.hpp"
#include "recipe/channels.hpp"

// The one list of settings, with their keys and limits. Parsing, JSON and validation all walk it.
namespace gbhlfd {

/// The limits of a number, or of each number in a list.
struct Limits {
    double low = 0;
    double high = 0;
};

template <typename AnyBranch, typename Visitor>
void visit_branch_settings(AnyBranch& branch, Visitor&& visit) {
    visit("short_side", branch.short_side, Limits{16, 1080});
    visit("colour", branch.colour, Limits{});
    visit("smoothing", branch.smoothing, Limits{0, 16});
    visit("frame_step", branch.frame_step, Limits{1, 8});
    visit("fields", branch.fields, Limits{});
    visit("flow", branch.flow, Limits{});
    visit("flow_scale", branch.flow_scale, Limits{0.25, 1});
    visit("brighten", branch.brighten, Limits{});
    visit("steady", branch.steady, Limits{});
    visit("steady_light", branch.steady_light, Limits{});
    visit("weighting", branch.weighting, Limits{});
    visit("pooling", branch.pooling, Limits{});
    visit("smallest_size", branch.smallest_size, Limits{3, 1080});
    visit("lengths", branch.lengths, Limits{2, 64});
    visit("patches", branch.patches, Limits{1, 1e6});
    visit("part_levels", branch.part_levels, Limits{2, 3});
    visit("block_size", branch.block_size, Limits{4, 64});
    visit("cells", branch.cells, Limits{1, 4});
    visit("time_cells", branch.time_cells, Limits{1, most_time_cells});
    visit("grain", branch.grain, Limits{1, 4});
    visit("sizes", branch.sizes, Limits{1, 12});
    visit("motion_ratio", branch.motion_ratio, Limits{0, 8});
    visit("motion_floor", branch.motion_floor, Limits{0, 255});
    visit("context", branch.context, Limits{});
    visit("still_patches", branch.still_patches, Limits{});
    visit("follow", branch.follow, Limits{});
    visit("root_sift", branch.root_sift, Limits{});
    visit("dimensions", branch.dimensions, Limits{1, 1024});
    visit("whiten", branch.whiten, Limits{});
    visit("encoding", branch.encoding, Limits{});
    visit("words", branch.words, Limits{1, 4096});
    visit("word_dimensions", branch.word_dimensions, Limits{0, 1024});
    visit("temperature", branch.temperature, Limits{1, 16});
    visit("posterior_floor", branch.posterior_floor, Limits{1e-9, 0.25});
    visit("power", branch.power, Limits{0.01, 1});
    visit("word_norm", branch.word_norm, Limits{});
    visit("field_weights", branch.field_weights, Limits{0.01, 100});
}

template <typename AnyRecipe, typename Visitor>
void visit_recipe_settings(AnyRecipe& recipe, Visitor&& visit) {
    visit("frame_rate", recipe.frame_rate, Limits{0, 2000});
    visit("quick_decoding", recipe.quick_decoding, Limits{});
    visit("skip_rest", recipe.skip_rest, Limits{});
    visit("seed", recipe.seed, Limits{0, 4294967295.0});
    visit("codebook_sample", recipe.codebook_sample, Limits{100, 2e6});
    visit("codebook_iterations", recipe.codebook_iterations, Limits{1, 1000});
    visit("classifier", recipe.classifier, Limits{});
    visit("cost", recipe.cost, Limits{1e-6, 1e6});
    visit("mirror", recipe.mirror, Limits{});
}

template <typename... Text>
constexpr std::array<std::string_view, sizeof...(Text)> name_list(Text... names) {
    return {names...};
}

/// The settings that came after the first release. A stored recipe may lack them, and they then
/// keep their defaults in `Branch` and `Recipe`, which must give the behaviour from before them.
constexpr auto later_settings =
    name_list("follow", "still_patches", "steady_light", "quick_decoding", "skip_rest",
              "flow_scale", "word_dimensions", "brighten");

// Each list is in the order of its enumeration.
constexpr auto names_of(Colour /*kind*/) {
    return name_list("luma", "max_rgb");
}
constexpr auto names_of(Field /*kind*/) {
    return name_list("gbh", "hmg", "hog", "hog3d", "hof", "mbhx", "mbhy", "mbh", "outline",
                     "silhouette");
}
constexpr auto names_of(FlowMethod /*kind*/) {
    return name_list("farneback", "tvl1", "quick_tvl1", "integer_tvl1", "horn_schunck",
                     "lucas_kanade", "opencv_farneback", "opencv_dis", "given");
}
constexpr auto names_of(Weighting /*kind*/) {
    return name_list("none", "saliency", "saliency_hou", "gaze", "given");
}
constexpr auto names_of(Pooling /*kind*/) {
    return name_list("parts", "dense", "moving");
}
constexpr auto names_of(Encoding /*kind*/) {
    return name_list("fisher", "vlad");
}
constexpr auto names_of(Classifier /*kind*/) {
    return name_list("svm", "ridge", "network");
}

template <typename Enum>
std::string name_of(Enum value) {
    return std::string(names_of(value).at(static_cast<std::size_t>(value)));
}

/// The names, separated by commas, for a message.
template <typename Names>
std::string listed(const Names& names) {
    std::string text;
    for (const auto& name : names) {
        text += text.empty() ? "" : ", ";
        text += name;
    }
    return text;
}

}  // namespace gbhlfd
