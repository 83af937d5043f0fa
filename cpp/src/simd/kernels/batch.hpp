#pragma once

#include <cstddef>
#include <cstdint>
#include <xsimd/xsimd.hpp>
#ifdef _MSC_VER
#include <intrin.h>
#endif

#include "simd/views.hpp"

// The vocabulary of the kernels. Each source in this folder is compiled once per level, into that
// level's namespace. They use no standard containers or algorithms, whose out-of-line copies the
// linker would share between levels.
namespace gbhlfd::simd::GBHLFD_LEVEL {

using Arch = GBHLFD_ARCH;
using Floats = xsimd::batch<float, Arch>;
using Ints = xsimd::batch<std::int32_t, Arch>;
using Words = xsimd::batch<std::uint32_t, Arch>;
constexpr int lanes = static_cast<int>(Floats::size);

template <typename T>
XSIMD_INLINE T smaller(T first, T second) {
    return second < first ? second : first;
}

template <typename T>
XSIMD_INLINE T larger(T first, T second) {
    return first < second ? second : first;
}

XSIMD_INLINE Floats load(const float* values) {
    return Floats::load_unaligned(values);
}
XSIMD_INLINE void store(float* values, Floats batch) {
    batch.store_unaligned(values);
}

XSIMD_INLINE float* row(PlaneView plane, int y) {
    return plane.data + y * plane.stride;
}

/// Row y of a plane whose first and last rows repeat for ever.
XSIMD_INLINE float* clamped_row(PlaneView plane, int y) {
    return row(plane, larger(0, smaller(y, plane.height - 1)));
}

/// Repeats a row's first and last value into its margins, `widest` times each.
XSIMD_INLINE void replicate_ends(float* values, int width) {
    const Floats first(values[0]);
    const Floats last(values[width - 1]);
    for (int x = 0; x < widest; x += lanes) {
        store(values - widest + x, first);
        store(values + width + x, last);
    }
}

/// The same, once each.
XSIMD_INLINE void replicate_neighbours(float* values, int width) {
    values[-1] = values[0];
    values[width] = values[width - 1];
}

/// The position of the lowest bit that is set.
XSIMD_INLINE int lowest_bit(std::uint64_t mask) {
#ifdef _MSC_VER
    unsigned long index = 0;
    _BitScanForward64(&index, mask);
    return static_cast<int>(index);
#else
    return __builtin_ctzll(mask);
#endif
}

/// Asks for memory that will soon be read.
XSIMD_INLINE void prefetch([[maybe_unused]] const void* address) {
#ifndef _MSC_VER
    __builtin_prefetch(address);
#endif
}

/// 0, 1, 2, ... across the lanes.
XSIMD_INLINE Floats lane_numbers() {
    static constexpr float numbers[widest] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(numbers);
}

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
