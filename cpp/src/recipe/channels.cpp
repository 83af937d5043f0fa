#include "recipe/channels.hpp"

#include <algorithm>
#include <limits>

#include "recipe/settings.hpp"
#include "simd/aligned.hpp"
#include "simd/pool_kernels.hpp"

namespace gbhlfd {
namespace {

constexpr auto level_names = name_list("root", "parts", "subparts");

/// A list's last value stands for all that follow.
template <typename T>
T entry(const std::vector<T>& list, std::size_t index) {
    return list[std::min(index, list.size() - 1)];
}

int cell_count(const Branch& branch, int level) {
    // A root has 2x2x2 cells, and each level has eight parts for each one above it.
    return branch.pooling == Pooling::parts ? 8 << (3 * level)
                                            : branch.cells * branch.cells * branch.time_cells;
}

std::string channel_name(const Recipe& recipe, const Branch& branch, Field field, int level) {
    const auto has_field = [field](const Branch& other) {
        return std::count(other.fields.begin(), other.fields.end(), field) > 0;
    };
    std::string name = name_of(field);
    if (std::count_if(recipe.branches.begin(), recipe.branches.end(), has_field) > 1) {
        name = branch.name + "." + name;
    }
    if (branch.pooling == Pooling::parts) {
        name += "." + std::string(level_names.at(level));
    }
    return name;
}

}  // namespace

int level_count(const Branch& branch) {
    return branch.pooling == Pooling::parts ? branch.part_levels : 1;
}

std::vector<Field> components_of(Field field) {
    return field == Field::mbh ? std::vector{Field::mbhx, Field::mbhy} : std::vector{field};
}

bool needs_flow(Field field) {
    return field != Field::gbh && field != Field::hmg && field != Field::hog &&
           field != Field::hog3d;
}

bool is_given(FlowMethod method) {
    return method == FlowMethod::opencv_farneback || method == FlowMethod::opencv_dis ||
           method == FlowMethod::given;
}

std::vector<std::string> outside_flows(const Recipe& recipe) {
    std::vector<std::string> names;
    for (const Branch& branch : recipe.branches) {
        if (is_given(branch.flow) &&
            std::any_of(branch.fields.begin(), branch.fields.end(), needs_flow)) {
            names.push_back(name_of(branch.flow));
        }
    }
    return names;
}

int finest_short_side(const Branch& branch) {
    return level_count(branch) == 3 ? 2 * branch.short_side : branch.short_side;
}

int fewest_frames(const Recipe& recipe) {
    int fewest = std::numeric_limits<int>::max();
    for (const Branch& branch : recipe.branches) {
        const int shortest = *std::min_element(branch.lengths.begin(), branch.lengths.end());
        fewest = std::min(fewest, shortest * branch.frame_step + 1);
    }
    return fewest;
}

std::vector<ChannelSpec> channels_of(const Recipe& recipe) {
    std::vector<ChannelSpec> channels;
    for (std::size_t index = 0; index < recipe.branches.size(); ++index) {
        const Branch& branch = recipe.branches[index];
        for (std::size_t position = 0; position < branch.fields.size(); ++position) {
            const Field field = branch.fields[position];
            for (int level = 0; level < level_count(branch); ++level) {
                ChannelSpec channel{channel_name(recipe, branch, field, level),
                                    static_cast<int>(index), field, level};
                const int bins = field == Field::hog3d ? simd::dodecahedron_faces : simd::bins;
                const auto components = static_cast<int>(components_of(field).size());
                channel.histogram_values = components * cell_count(branch, level) * bins;
                channel.descriptor_values =
                    channel.histogram_values + (branch.context ? context_values : 0);
                const int dimensions = branch.pooling == Pooling::parts
                                           ? entry(branch.dimensions, level)
                                           : entry(branch.dimensions, position);
                channel.dimensions = std::min(dimensions, channel.descriptor_values);
                if (branch.encoding == Encoding::fisher) {
                    channel.word_dimensions = std::min(branch.word_dimensions, channel.dimensions);
                }
                channel.weight = entry(branch.field_weights, position);
                const int moments = branch.encoding == Encoding::fisher ? 2 : 1;
                channel.encoded_values = simd::elements(moments, branch.words, channel.dimensions);
                channels.push_back(channel);
            }
        }
    }
    return channels;
}

bool skips_rest(const Recipe& recipe) {
    const auto is_moving = [](const Branch& branch) { return branch.pooling == Pooling::moving; };
    return recipe.skip_rest &&
           std::all_of(recipe.branches.begin(), recipe.branches.end(), is_moving);
}

}  // namespace gbhlfd
