#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/vote_kernels.hpp"

namespace gbhlfd::simd {

constexpr int dodecahedron_faces = 12;

/// The part model's cells along one axis: 2, 4 or 8 in space. Cells that share an edge share its
/// corners.
struct CellAxis {
    static constexpr int most = 24;
    int edge_count;
    int cell_count;
    /// Offsets from the patch's origin, in nodes of the integral plane or in planes.
    int edges[2 * most];
    /// Per cell: its two edges, and its share of the cell's position in the descriptor.
    int low[most];
    int high[most];
    int place[most];
};
constexpr int most_cells_across = 8;

/// Equal cells side by side: 1 to 4 along x and y. `across` and `down` are a cell's extent in
/// words.
struct Grid {
    int cells;
    int time_cells;
    std::ptrdiff_t across;
    std::ptrdiff_t down;
};

struct PoolKernels {
    /// Writes each cell's eight sums. `planes` has the patch's origin at each of its time edges.
    void (*pool_cells)(const std::uint32_t* const* planes, std::ptrdiff_t row_stride,
                       const CellAxis& space_x, const CellAxis& space_y, const CellAxis& time,
                       float* out);
    /// The same for a plain grid, in the order [time][y][x][bin].
    void (*pool_grid)(const std::uint32_t* const* planes, Grid grid, float* out);
    /// Adds the HOG3D votes of one gradient (x, y, t), times `gain`, to twelve bins.
    void (*vote_dodecahedron)(const float* gradient, float gain, float* histogram);
    /// Both work in place on a multiple of eight values, leave zeros alone and return the norm.
    float (*l2_normalise)(float* values, int count);
    float (*root_sift)(float* values, int count);
};

}  // namespace gbhlfd::simd
