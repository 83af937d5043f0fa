#include "encode/word_distances.hpp"

#include <algorithm>

#include "simd/dispatch.hpp"

namespace gbhlfd {
namespace {

constexpr float out_of_reach = 1e36F;

std::size_t place_of(WordDistances::Words words, int word, int axis) {
    return simd::elements(word, simd::padded(words.dimensions)) + axis;
}

/// None, unless the halves are twins and fill whole vectors.
std::vector<int> find_odd_axes(WordDistances::Words words, const std::vector<float>& offsets) {
    const int half = static_cast<int>(offsets.size()) / 2;
    if (offsets.size() % simd::elements(2, simd::widest) != 0 ||
        !std::equal(offsets.begin(), offsets.begin() + half, offsets.begin() + half)) {
        return {};
    }
    std::vector<int> axes;
    for (int axis = 0; axis < words.dimensions; ++axis) {
        const auto twins_have = [&](const float* values, float sign) {
            bool all = true;
            for (int word = 0; all && word < half; ++word) {
                all = values[place_of(words, word + half, axis)] ==
                      sign * values[place_of(words, word, axis)];
            }
            return all;
        };
        const bool is_even = twins_have(words.shift, 1);
        if (!twins_have(words.scale, 1) || (!is_even && !twins_have(words.shift, -1))) {
            return {};
        }
        if (!is_even) {
            axes.push_back(axis);
        }
    }
    return axes;
}

}  // namespace

WordDistances::WordDistances(Words words, const std::vector<float>& offsets)
    : offsets_(simd::padded(static_cast<int>(offsets.size())), out_of_reach),
      odd_axes_(find_odd_axes(words, offsets)) {
    std::copy(offsets.begin(), offsets.end(), offsets_.begin());
    const int own = static_cast<int>(offsets.size()) / (odd_axes_.empty() ? 1 : 2);
    const auto odd = static_cast<int>(odd_axes_.size());
    scale_ = shift_ = Panels(words.dimensions, own);
    to_twin_ = Panels(odd, own);
    for (int word = 0; word < own; ++word) {
        for (int axis = 0; axis < words.dimensions; ++axis) {
            scale_.at(axis, word) = words.scale[place_of(words, word, axis)];
            shift_.at(axis, word) = words.shift[place_of(words, word, axis)];
        }
        for (int index = 0; index < odd; ++index) {
            const int axis = odd_axes_[index];
            to_twin_.at(index, word) = -4 * scale_.at(axis, word) * shift_.at(axis, word);
        }
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the kernels write through the view.
void WordDistances::measure(simd::RowsView rows, float* out) const {
    const auto& kernels = simd::kernels().encode;
    const simd::TableView table{out, static_cast<std::ptrdiff_t>(offsets_.size())};
    kernels.distances(rows, scale_.view(), shift_.view().data, offsets_.data(), table);
    if (!odd_axes_.empty()) {
        kernels.extend_to_twins(rows, odd_axes_.data(), to_twin_.view(), table);
    }
}

}  // namespace gbhlfd
