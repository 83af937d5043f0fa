#include <cmath>

#include "simd/kernels/nodes.hpp"
#include "simd/pool_kernels.hpp"

namespace gbhlfd::simd::GBHLFD_LEVEL {
namespace {

/// Takes differences along x, then y, then time, so each shared corner is combined once per axis.
template <int Across>
void pool_columns(const std::uint32_t* const* planes, std::ptrdiff_t row_stride,
                  const CellAxis& space_x, const CellAxis& space_y, const CellAxis& time,
                  float* out) {
    int left[Across];
    int right[Across];
    int place[Across];
    for (int x = 0; x < Across; ++x) {
        left[x] = space_x.edges[space_x.low[x]] * bins;
        right[x] = space_x.edges[space_x.high[x]] * bins;
        place[x] = space_x.place[x];
    }
    for (int bin = 0; bin < bins; bin += bin_lanes) {
        BinWords areas[2 * CellAxis::most][most_cells_across][Across];
        for (int t = 0; t < time.edge_count; ++t) {
            BinWords strips[2 * most_cells_across][Across];
            for (int y = 0; y < space_y.edge_count; ++y) {
                const std::uint32_t* nodes = planes[t] + space_y.edges[y] * row_stride + bin;
                for (int x = 0; x < Across; ++x) {
                    strips[y][x] = load_bins(nodes + right[x]) - load_bins(nodes + left[x]);
                }
            }
            for (int y = 0; y < space_y.cell_count; ++y) {
                const BinWords* top = strips[space_y.low[y]];
                const BinWords* bottom = strips[space_y.high[y]];
                for (int x = 0; x < Across; ++x) {
                    areas[t][y][x] = bottom[x] - top[x];
                }
            }
        }
        for (int t = 0; t < time.cell_count; ++t) {
            const auto* before = areas[time.low[t]];
            const auto* after = areas[time.high[t]];
            for (int y = 0; y < space_y.cell_count; ++y) {
                float* cells = out + time.place[t] + space_y.place[y] + bin;
                for (int x = 0; x < Across; ++x) {
                    signed_value(after[y][x] - before[y][x]).store_unaligned(cells + place[x]);
                }
            }
        }
    }
}

void pool_cells(const std::uint32_t* const* planes, std::ptrdiff_t row_stride,
                const CellAxis& space_x, const CellAxis& space_y, const CellAxis& time,
                float* out) {
    constexpr decltype(&pool_cells) by_level[] = {pool_columns<2>, pool_columns<4>,
                                                  pool_columns<most_cells_across>};
    by_level[space_x.cell_count / 4](planes, row_stride, space_x, space_y, time, out);
}

/// A grid's corners are few enough for all the differences to stay in registers.
template <int Cells>
void pool_square(const std::uint32_t* const* planes, Grid grid, float* out) {
    for (int bin = 0; bin < bins; bin += bin_lanes) {
        for (int t = 0; t < grid.time_cells; ++t) {
            BinWords above[Cells];
            for (int y = 0; y <= Cells; ++y) {
                const auto corner = [&](int x) {
                    const std::ptrdiff_t at = y * grid.down + x * grid.across + bin;
                    return load_bins(planes[t + 1] + at) - load_bins(planes[t] + at);
                };
                BinWords left = corner(0);
                for (int x = 0; x < Cells; ++x) {
                    const BinWords right = corner(x + 1);
                    if (y > 0) {
                        const int cell = (t * Cells + y - 1) * Cells + x;
                        signed_value(right - left - above[x])
                            .store_unaligned(out + cell * bins + bin);
                    }
                    above[x] = right - left;
                    left = right;
                }
            }
        }
    }
}

void pool_grid(const std::uint32_t* const* planes, Grid grid, float* out) {
    constexpr decltype(&pool_grid) by_cells[] = {pool_square<1>, pool_square<2>, pool_square<3>,
                                                 pool_square<4>};
    by_cells[grid.cells - 1](planes, grid, out);
}

void vote_dodecahedron(const float* gradient, float gain, float* histogram) {
    using Quad = xsimd::make_sized_batch_t<float, 4>;
    constexpr int quads = dodecahedron_faces / 4;
    // The face normals are the cyclic permutations of (0, +-1, +-golden ratio), at unit length.
    constexpr float a = 0.52573111F;
    constexpr float b = 0.85065081F;
    static constexpr float normals[3][dodecahedron_faces] = {
        {0, 0, 0, 0, a, a, -a, -a, b, -b, b, -b},
        {a, a, -a, -a, b, -b, b, -b, 0, 0, 0, 0},
        {b, -b, b, -b, 0, 0, 0, 0, a, a, -a, -a}};
    // The cosine between neighbouring normals, so that a gradient along one votes for it alone.
    constexpr float neighbour = 0.44721F;

    const float length =
        sqrtf(gradient[0] * gradient[0] + gradient[1] * gradient[1] + gradient[2] * gradient[2]);
    if (length == 0) {
        return;
    }
    Quad votes[quads];
    Quad squares(0.F);
    for (int quad = 0; quad < quads; ++quad) {
        Quad projection(-neighbour * length);
        for (int axis = 0; axis < 3; ++axis) {
            projection += Quad::load_unaligned(normals[axis] + 4 * quad) * gradient[axis];
        }
        votes[quad] = xsimd::max(projection, Quad(0.F));
        squares += votes[quad] * votes[quad];
    }
    const float rescale = gain * length / sqrtf(xsimd::reduce_add(squares));
    for (int quad = 0; quad < quads; ++quad) {
        float* out = histogram + 4 * quad;
        (Quad::load_unaligned(out) + votes[quad] * rescale).store_unaligned(out);
    }
}

/// Whole vectors first; what remains of a multiple of eight is at most one batch of bins.
template <typename Term>
XSIMD_INLINE float sum_over(const float* values, int count, Term term) {
    Floats sum(0.F);
    int index = 0;
    for (; index + lanes <= count; index += lanes) {
        sum += term(load(values + index));
    }
    const float rest =
        index < count ? xsimd::reduce_add(term(BinFloats::load_unaligned(values + index))) : 0.F;
    return xsimd::reduce_add(sum) + rest;
}

template <typename Change>
XSIMD_INLINE void change_each(float* values, int count, Change change) {
    int index = 0;
    for (; index + lanes <= count; index += lanes) {
        store(values + index, change(load(values + index)));
    }
    if (index < count) {
        change(BinFloats::load_unaligned(values + index)).store_unaligned(values + index);
    }
}

float l2_normalise(float* values, int count) {
    const float norm = sqrtf(sum_over(values, count, [](auto batch) { return batch * batch; }));
    const float gain = norm > 0 ? 1 / norm : 0;
    change_each(values, count, [gain](auto batch) { return batch * gain; });
    return norm;
}

float root_sift(float* values, int count) {
    const float norm = sum_over(values, count, [](auto batch) { return batch; });
    const float gain = norm > 0 ? 1 / norm : 0;
    change_each(values, count, [gain](auto batch) { return xsimd::sqrt(batch * gain); });
    return norm;
}

}  // namespace

extern const PoolKernels pool_kernels{pool_cells, pool_grid, vote_dodecahedron, l2_normalise,
                                      root_sift};

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
