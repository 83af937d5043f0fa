#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/views.hpp"

namespace gbhlfd::simd {

/// A banded matrix: output i is the sum over k < count of weights[i * count + k] * in[first[i] +
/// k].
struct TapsView {
    const int* first;
    const float* weights;
    int count;
    int outputs;
};

/// Samples that a filter reads from a row at once. Byte rows must be at least this long.
constexpr int filter_span = 4 * widest;

struct ImageKernels {
    /// Filters down the columns and writes the result transposed, so two calls filter both axes.
    void (*filter_bytes)(const std::uint8_t* rows, std::ptrdiff_t stride, TapsView taps,
                         PlaneView transposed);
    void (*filter_floats)(const float* rows, std::ptrdiff_t stride, TapsView taps,
                          PlaneView transposed);
    /// Filters down the columns, and does not transpose.
    void (*filter_down)(PlaneView in, TapsView taps, PlaneView out);
    /// out = clamp(offset + sum of gains[i] * planes[i], low, high). `out` may be an input.
    void (*mix)(const PlaneView* planes, const float* gains, int count, float offset, float low,
                float high, PlaneView out);
    /// out = round(max(red, green, blue)).
    void (*brightest)(PlaneView red, PlaneView green, PlaneView blue, PlaneView out);
    /// [-1, 0, 1] along each axis, with a replicated border, which it writes into `in`'s margins.
    void (*gradient)(PlaneView in, PlaneView along_x, PlaneView along_y);
    /// The length of each vector.
    void (*lengths)(PlaneView along_x, PlaneView along_y, PlaneView out);
    /// Doubles each vector's angle in place, and gives it the length speed x sqrt(its length).
    void (*outline)(PlaneView speed, PlaneView along_x, PlaneView along_y);
    /// The number of pixels at which two planes differ by more than `threshold`.
    int (*count_changes)(PlaneView first, PlaneView second, float threshold);
};

}  // namespace gbhlfd::simd
