#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "gbhlfd/recipe.hpp"

namespace gbhlfd {

/// Values that follow the histograms in a descriptor when `context` is set.
constexpr int context_values = 5;

constexpr int most_time_cells = 6;

/// The rate of a recipe, or of a video, that has none.
constexpr double default_frame_rate = 25;

/// One stream of descriptors, which has a codebook of its own.
struct ChannelSpec {
    std::string name;
    int branch = 0;
    Field field = Field::gbh;
    /// 0 is the root, 1 the parts and 2 their parts. Always 0 outside the part model.
    int level = 0;
    int histogram_values = 0;
    int descriptor_values = 0;
    /// After PCA.
    int dimensions = 0;
    /// How many of those choose the words, or 0 if the words are a plain mixture over them all.
    int word_dimensions = 0;
    std::size_t encoded_values = 0;
    /// The length of the channel's stretch of the vector.
    double weight = 1;
};

/// By branch, then by field, then by level: the order of the channels in the final vector.
std::vector<ChannelSpec> channels_of(const Recipe& recipe);

int level_count(const Branch& branch);

/// The fields that vote on their own: two for `mbh`, otherwise the field itself.
std::vector<Field> components_of(Field field);

bool needs_flow(Field field);

/// Whether the method comes from the caller's FlowFunction.
bool is_given(FlowMethod method);

/// The names of the flow methods that the recipe needs and the core does not compute.
std::vector<std::string> outside_flows(const Recipe& recipe);

/// The short side of the frame that the fields are computed on.
int finest_short_side(const Branch& branch);

/// The fewest working frames that give a descriptor.
int fewest_frames(const Recipe& recipe);

/// Whether it asks for that, and no branch describes anything but what moves.
bool skips_rest(const Recipe& recipe);

}  // namespace gbhlfd
