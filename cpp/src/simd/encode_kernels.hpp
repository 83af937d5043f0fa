#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/views.hpp"

namespace gbhlfd::simd {

struct RowsView {
    const float* data;
    std::ptrdiff_t stride;
    int count;
};

/// A matrix in panels of `widest` columns, [panel][input][column], so a product reads it in order.
struct PanelsView {
    const float* data;
    int inputs;
    int panels;
};

/// Rows of results, with room for whole panels. Each starts on a vector boundary.
struct TableView {
    float* data;
    std::ptrdiff_t stride;
};

/// One descriptor's share in one word.
struct Assignment {
    int row;
    int word;
    float posterior;
};

/// Posteriors are proportional to (weight x density)^(1 / temperature). Those under the floor are
/// dropped.
struct Softness {
    float temperature;
    float floor;
};

/// Per word, one row of `stride` values, a multiple of `widest`. With z = x * scale + shift,
/// `first` sums q z and `second` sums q z^2. `second` may be null.
struct MomentsView {
    const float* scale;
    const float* shift;
    float* mass;
    float* first;
    float* second;
    std::ptrdiff_t stride;
};

struct EncodeKernels {
    /// out = rows x matrix + bias. Rows of `out` have whole panels, and start on a vector boundary.
    void (*project)(RowsView rows, PanelsView matrix, const float* bias, float* out);
    /// out = bias + sum over inputs of (x * scale + shift)^2.
    void (*distances)(RowsView rows, PanelsView scale, const float* shift, const float* bias,
                      TableView out);
    /// The table has twice the matrix's columns: second half = first half + rows[:, axes] x matrix.
    void (*extend_to_twins)(RowsView rows, const int* axes, PanelsView matrix, TableView table);
    /// Turns rows of -2 log(weight x density) into posteriors, and returns how many it kept. Adds
    /// the rows' log-likelihood to `log_likelihood` unless that is null.
    int (*soft_assign)(float* distances, int rows, int words, Softness softness, Assignment* out,
                       double* log_likelihood);
    /// Assigns each row to its nearest word.
    void (*hard_assign)(const float* distances, int rows, int words, Assignment* out);
    /// `rows` must be aligned and padded like the moments.
    void (*accumulate)(RowsView rows, const Assignment* assignments, int count,
                       MomentsView moments);
    /// out = sign(v) |v|^power with v = (in - offset) * gain. Returns the sum of squares of `out`.
    float (*signed_power)(const float* in, int count, float offset, float gain, float power,
                          float* out);
    /// out += gain * in.
    void (*add_scaled)(const float* in, std::size_t count, float gain, float* out);
    void (*scale)(float* values, std::size_t count, float gain);
    float (*dot)(const float* first, const float* second, std::size_t count);
};

}  // namespace gbhlfd::simd
