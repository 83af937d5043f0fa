#include "pool/cell_axes.hpp"

#include <algorithm>

namespace gbhlfd {
namespace {

using simd::CellAxis;

int edge_index(CellAxis& axis, int offset) {
    for (int edge = 0; edge < axis.edge_count; ++edge) {
        if (axis.edges[edge] == offset) {
            return edge;
        }
    }
    axis.edges[axis.edge_count] = offset;
    return axis.edge_count++;
}

void add_cell(CellAxis& axis, int start, int extent, int place) {
    const int cell = axis.cell_count++;
    axis.low[cell] = edge_index(axis, start);
    axis.high[cell] = edge_index(axis, start + extent);
    axis.place[cell] = place;
}

}  // namespace

CellAxis part_axis(int extent, int level, int stride) {
    CellAxis axis{};
    // The bits of `path`, highest first, choose the near or far part at each level, then the cell.
    for (int path = 0; path < 2 << level; ++path) {
        int start = 0;
        int span = extent;
        int place = 0;
        for (int depth = level; depth >= 0; --depth) {
            const int piece = depth > 0 ? std::max(1, 2 * span / 3) : (span + 1) / 2;
            const int offset = std::min(span - piece, depth > 0 ? piece - piece / 2 : span);
            const int far = (path >> depth) & 1;
            start += far * offset;
            place += far * (stride << (3 * depth));
            span = piece;
        }
        add_cell(axis, start, span, place);
    }
    return axis;
}

CellAxis subdivided(const CellAxis& axis, int count, int stride) {
    CellAxis pieces{};
    for (int cell = 0; cell < axis.cell_count; ++cell) {
        const int extent = cell_extent(axis, cell);
        for (int piece = 0; piece < count; ++piece) {
            const int start = piece * extent / count;
            const int end = (piece + 1) * extent / count;
            add_cell(pieces, axis.edges[axis.low[cell]] + start, end - start,
                     axis.place[cell] + piece * stride);
        }
    }
    return pieces;
}

int cell_extent(const CellAxis& axis, int cell) {
    return axis.edges[axis.high[cell]] - axis.edges[axis.low[cell]];
}

}  // namespace gbhlfd
