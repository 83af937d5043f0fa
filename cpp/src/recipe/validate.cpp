#include <algorithm>
#include <set>
#include <sstream>
#include <type_traits>

#include "gbhlfd/errors.hpp"
#include "recipe/channels.hpp"
#include "recipe/settings.hpp"

namespace gbhlfd {
namespace {

constexpr std::size_t longest_list = 12;
constexpr std::size_t longest_vector = 8'000'000;

void require(bool condition, const std::string& message) {
    if (!condition) {
        throw ModelError(message);
    }
}

struct LimitChecker {
    template <typename T>
    void operator()(const std::string& key, const T& value, Limits limits) const {
        if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
            if (!(value >= limits.low && value <= limits.high)) {
                std::ostringstream message;
                message.precision(10);
                message << "setting '" << key << "' must be from " << limits.low << " to "
                        << limits.high << ", not " << value;
                throw ModelError(message.str());
            }
        }
    }

    template <typename T>
    void operator()(const std::string& key, const std::vector<T>& values, Limits limits) const {
        require(!values.empty() && values.size() <= longest_list,
                "setting '" + key + "' must list 1 to " + std::to_string(longest_list) + " values");
        for (const T& value : values) {
            (*this)(key, value, limits);
        }
    }
};

template <typename T>
bool all_differ(const std::vector<T>& values) {
    return std::set<T>(values.begin(), values.end()).size() == values.size();
}

void check_pooling(const Branch& branch) {
    require(branch.grain != 3, "setting 'grain' must be 1, 2 or 4");
    require(!branch.context || branch.pooling == Pooling::moving, "context needs pooling=moving");
    const int fewest = *std::min_element(branch.dimensions.begin(), branch.dimensions.end());
    require(!branch.context || fewest > context_values,
            "with context, dimensions must be more than " + std::to_string(context_values));
    if (branch.pooling == Pooling::parts) {
        return;
    }
    require(std::count(branch.fields.begin(), branch.fields.end(), Field::hog3d) == 0,
            "hog3d needs pooling=parts");
    for (const int length : branch.lengths) {
        require(length % branch.time_cells == 0,
                "each of 'lengths' must be a multiple of "
                "time_cells, which is " +
                    std::to_string(branch.time_cells));
    }
    if (branch.pooling == Pooling::dense) {
        require(branch.lengths.size() == 1, "pooling=dense takes one value in 'lengths'");
        require(branch.cells * branch.block_size <= branch.short_side,
                "short_side must be at least cells x block_size, which is " +
                    std::to_string(branch.cells * branch.block_size));
    }
}

void check_branch(const Branch& branch, bool mirror) {
    const bool plain_name = branch.name.find_first_not_of(
                                "abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
    require(plain_name && !branch.name.empty() && branch.name.size() <= 32,
            "a branch's name must be 1 to 32 lower-case letters, digits, hyphens or underscores");
    visit_branch_settings(branch, LimitChecker{});
    require(all_differ(branch.fields), "setting 'fields' names a field twice");
    require(all_differ(branch.lengths), "setting 'lengths' has a value twice");
    check_pooling(branch);
    require(!mirror || (branch.words % 2 == 0 && branch.pooling != Pooling::parts),
            "mirror needs an even number of words, and dense or moving pooling");
}

}  // namespace

void Recipe::validate() const {
    visit_recipe_settings(*this, LimitChecker{});
    require(frame_rate == 0 || frame_rate >= 0.001,
            "setting 'frame_rate' must be 0 or at least 0.001");
    require(!branches.empty() && branches.size() <= longest_list,
            "a recipe must have 1 to " + std::to_string(longest_list) + " branches");
    std::vector<std::string> names;
    for (const Branch& branch : branches) {
        check_branch(branch, mirror);
        names.push_back(branch.name);
    }
    require(all_differ(names), "two branches have the same name: " + listed(names));
    std::size_t length = 0;
    for (const ChannelSpec& channel : channels_of(*this)) {
        length += channel.encoded_values;
    }
    require(length <= longest_vector, "the recipe's vector would have " + std::to_string(length) +
                                          " values; the limit is " +
                                          std::to_string(longest_vector));
}

}  // namespace gbhlfd
