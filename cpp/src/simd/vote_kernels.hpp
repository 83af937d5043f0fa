#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/views.hpp"

namespace gbhlfd::simd {

constexpr int bins = 8;

/// A field of vectors. Each one's length, at most `bound`, is split between the two nearest of
/// eight directions, and counts `scale` times its weight, in fixed point. A field with `t` does not
/// vote: its three signed components go to bins 0 to 2. `t.data` and `weights.data` may be null.
struct Ballot {
    PlaneView x;
    PlaneView y;
    PlaneView t;
    PlaneView weights;
    float bound;
    float scale;
};

/// Running sums, which wrap. Each row of the picture has one padded row per bin.
struct SumsView {
    std::uint32_t* data;
    std::ptrdiff_t stride;
};

/// Integral planes, which wrap. A node of eight bins stands every `grain` pixels, which is 1, 2 or
/// 4, and 1 for a field with `t`. The first row and column of nodes are left alone.
struct NodesView {
    const std::uint32_t* earlier;
    /// May be `earlier`.
    std::uint32_t* later;
    /// Room for one row.
    std::uint32_t* above;
    std::ptrdiff_t stride;
    int grain;
};

struct VoteKernels {
    /// Adds each pixel's votes to its sums. The field has no `t`.
    void (*vote)(const Ballot& ballot, SumsView sums);
    /// Writes the sums as floats, `bins` rows of the plane side by side, and clears them.
    void (*drain)(SumsView sums, PlaneView out);
    /// later = earlier + the votes above and left of each node.
    void (*integrate)(const Ballot& ballot, NodesView nodes);
    /// Adds each node's sum over its bins to its total. Both arrays are padded to whole vectors.
    void (*add_node_totals)(const std::uint32_t* nodes, int count, std::uint32_t* totals);
};

}  // namespace gbhlfd::simd
