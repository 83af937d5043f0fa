#pragma once

#include "simd/kernels/batch.hpp"
#include "simd/kernels/constancy.hpp"

// What TV-L1 in floats and in integers share.
namespace gbhlfd::simd::GBHLFD_LEVEL {

/// Returns the part of `warped` that it wrote.
XSIMD_INLINE PlaneView warped_by_cubic(PlaneView before, PlaneView after, FlowView flow,
                                       PlaneView warped) {
    warped.height = before.height;
    for (int y = 0; y < after.height; ++y) {
        replicate_ends(row(after, y), after.width);
    }
    warp_frame<Cubic>(before, after, flow, warped);
    return warped;
}

/// Updates every row of the flow and then of the dual variables, again and again. Each iteration
/// follows two rows behind the last, so a few run in one pass over memory while their rows stay in
/// the first-level cache.
template <typename UpdateFlow, typename UpdateDual>
XSIMD_INLINE void alternate(int height, int iterations, UpdateFlow update_flow,
                            UpdateDual update_dual) {
    constexpr int lag = 2;
    constexpr int per_pass = 3;
    for (int done = 0; done < iterations; done += per_pass) {
        const int span = lag * smaller(per_pass, iterations - done);
        for (int front = 0; front < height + span; ++front) {
            for (int y = front; y > front - span && y >= 0; y -= lag) {
                if (y < height) {
                    update_flow(y);
                }
                if (y > 0 && y <= height) {
                    update_dual(y - 1);
                }
            }
        }
    }
}

template <typename Batch>
XSIMD_INLINE Batch middle(Batch first, Batch second, Batch third) {
    return xsimd::max(xsimd::min(first, second), xsimd::min(xsimd::max(first, second), third));
}
template <typename Batch>
XSIMD_INLINE Batch lowest(Batch first, Batch second, Batch third) {
    return xsimd::min(xsimd::min(first, second), third);
}
template <typename Batch>
XSIMD_INLINE Batch highest(Batch first, Batch second, Batch third) {
    return xsimd::max(xsimd::max(first, second), third);
}

/// The bits of a plane's values, as another kind of number.
template <typename Batch>
XSIMD_INLINE Batch load_bits(const float* values) {
    return xsimd::bitwise_cast<typename Batch::value_type>(load(values));
}
template <typename Batch>
XSIMD_INLINE void store_bits(float* values, Batch batch) {
    store(values, xsimd::bitwise_cast<float>(batch));
}

// With each column sorted, the median of nine is the middle one of the highest low, the middle
// middle and the lowest high.
template <typename Batch>
void median(PlaneView values, PlaneView scratch) {
    const auto at = [](const float* line, int x) { return load_bits<Batch>(line + x); };
    float* lows = row(scratch, 0);
    float* middles = row(scratch, 1);
    float* highs = row(scratch, 2);
    float* unfiltered = row(scratch, 3);
    for (int y = 0; y < values.height; ++y) {
        const float* above = y > 0 ? unfiltered : row(values, 0);
        const float* below = clamped_row(values, y + 1);
        float* here = row(values, y);
        for (int x = 0; x < values.width; x += lanes) {
            const Batch top = at(above, x);
            const Batch centre = at(here, x);
            const Batch bottom = at(below, x);
            store_bits(lows + x, lowest(top, centre, bottom));
            store_bits(middles + x, middle(top, centre, bottom));
            store_bits(highs + x, highest(top, centre, bottom));
            store_bits(unfiltered + x, centre);
        }
        replicate_ends(lows, values.width);
        replicate_ends(middles, values.width);
        replicate_ends(highs, values.width);
        for (int x = 0; x < values.width; x += lanes) {
            const Batch low = highest(at(lows, x - 1), at(lows, x), at(lows, x + 1));
            const Batch centre = middle(at(middles, x - 1), at(middles, x), at(middles, x + 1));
            const Batch high = lowest(at(highs, x - 1), at(highs, x), at(highs, x + 1));
            store_bits(here + x, middle(low, centre, high));
        }
    }
}

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
