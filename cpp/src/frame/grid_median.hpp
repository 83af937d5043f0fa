#pragma once

#include <algorithm>
#include <array>

#include "frame/plane.hpp"

namespace gbhlfd {

/// The median of a W by H part u of a plane, from a few of its values. For i and j from 0 to 11,
/// those are
///
///     u(floor((i + 1/2) W / 12), floor((j + 1/2) H / 12))
///
/// Of the two middle values, it is the upper one.
template <typename ValueAt>
float grid_median(const Region& part, const ValueAt& value_at) {
    constexpr int across = 12;
    std::array<float, std::size_t{across} * across> samples{};
    float* next = samples.data();
    for (int row = 0; row < across; ++row) {
        const int y = part.y + (2 * row + 1) * part.height / (2 * across);
        for (int column = 0; column < across; ++column) {
            *next++ = value_at(part.x + (2 * column + 1) * part.width / (2 * across), y);
        }
    }
    float* middle = samples.data() + samples.size() / 2;
    std::nth_element(samples.data(), middle, next);
    return *middle;
}

inline float grid_median(const Plane& plane, const Region& part) {
    return grid_median(part, [&plane](int x, int y) { return plane.row(y)[x]; });
}

inline float grid_median(const Plane& plane) {
    return grid_median(plane, Region{0, 0, plane.width(), plane.height()});
}

}  // namespace gbhlfd
