#include <cmath>

#include "simd/kernels/batch.hpp"
#include "simd/pool_kernels.hpp"

namespace gbhlfd::simd::GBHLFD_LEVEL {
namespace {

// A node's eight bins are one batch, or two where vectors hold four values.
constexpr int bin_lanes = lanes < bins ? lanes : bins;
using BinWords = xsimd::make_sized_batch_t<std::uint32_t, bin_lanes>;
using BinFloats = xsimd::make_sized_batch_t<float, bin_lanes>;

XSIMD_INLINE BinWords load_bins(const std::uint32_t* node) {
    return BinWords::load_unaligned(node);
}

template <typename Batch>
XSIMD_INLINE auto signed_value(Batch sums) {
    return xsimd::to_float(xsimd::bitwise_cast<std::int32_t>(sums));
}

XSIMD_INLINE Words fixed_point(Floats value) {
    return xsimd::bitwise_cast<std::uint32_t>(xsimd::nearbyint_as_int(value));
}

XSIMD_INLINE std::uint32_t* bin_row(SumsView sums, int band, int bin) {
    return sums.data + (band * bins + bin) * sums.stride;
}

XSIMD_INLINE void add_to(std::uint32_t* sums, Words amount) {
    (Words::load_aligned(sums) + amount).store_aligned(sums);
}

XSIMD_INLINE Floats weighted(Floats values, PlaneView weights, int x, int y) {
    return weights.data == nullptr ? values : values * load(row(weights, y) + x);
}

/// atan(ratio) in eighths of a turn, for ratios from 0 to 1: exact at both ends, and within 3e-5.
XSIMD_INLINE Floats octant_angle(Floats ratio) {
    const Floats square = ratio * ratio;
    Floats sum(0.026512F);
    sum = xsimd::fma(sum, square, Floats(-0.108392F));
    sum = xsimd::fma(sum, square, Floats(0.229353F));
    sum = xsimd::fma(sum, square, Floats(-0.420540F));
    sum = xsimd::fma(sum, square, Floats(1.273067F));
    return sum * ratio;
}

void vote(PlaneView along_x, PlaneView along_y, PlaneView weights, float bound, float scale,
          SumsView sums) {
    const Words none(0);
    for (int band = 0; band < sums.bands; ++band) {
        for (int x = 0; x < sums.width; x += lanes) {
            Words votes[bins] = {none, none, none, none, none, none, none, none};
            for (int y = band * sums.grain; y < (band + 1) * sums.grain; ++y) {
                const Floats dx = load(row(along_x, y) + x);
                const Floats dy = load(row(along_y, y) + x);
                const Floats wide = xsimd::abs(dx);
                const Floats tall = xsimd::abs(dy);
                const Floats length = xsimd::min(xsimd::sqrt(dx * dx + dy * dy), Floats(bound));
                const Floats amount = weighted(length * scale, weights, x, y);
                // Every vector lies between one axis and one diagonal.
                const Floats ratio =
                    xsimd::min(wide, tall) / xsimd::max(xsimd::max(wide, tall), Floats(1e-20F));
                const Floats to_diagonal = amount * octant_angle(ratio);
                const Words diagonal = fixed_point(to_diagonal);
                const Words axis = fixed_point(amount - to_diagonal);

                const auto steep = xsimd::batch_bool_cast<std::uint32_t>(tall > wide);
                const auto left = xsimd::batch_bool_cast<std::uint32_t>(dx < 0.F);
                const auto up = xsimd::batch_bool_cast<std::uint32_t>(dy < 0.F);
                const auto share = [&votes](int bin, auto chosen, Words part) {
                    votes[bin] = xsimd::select(chosen, votes[bin] + part, votes[bin]);
                };
                share(0, ~steep & ~left, axis);
                share(1, ~left & ~up, diagonal);
                share(2, steep & ~up, axis);
                share(3, left & ~up, diagonal);
                share(4, ~steep & left, axis);
                share(5, left & up, diagonal);
                share(6, steep & up, axis);
                share(7, ~left & up, diagonal);
            }
            for (int bin = 0; bin < bins; ++bin) {
                add_to(bin_row(sums, band, bin) + x, votes[bin]);
            }
        }
    }
}

void add_to_bin(PlaneView values, PlaneView weights, float scale, int bin, SumsView sums) {
    for (int y = 0; y < sums.bands * sums.grain; ++y) {
        std::uint32_t* out = bin_row(sums, y / sums.grain, bin);
        for (int x = 0; x < sums.width; x += lanes) {
            add_to(out + x, fixed_point(weighted(load(row(values, y) + x) * scale, weights, x, y)));
        }
    }
}

/// Loads `lanes` sums of Grain neighbouring columns each, as bit patterns for the shuffles.
template <int Grain>
XSIMD_INLINE Floats load_grains(const std::uint32_t* columns) {
    if constexpr (Grain == 1) {
        return xsimd::bitwise_cast<float>(Words::load_unaligned(columns));
    } else {
        const Floats low = load_grains<Grain / 2>(columns);
        const Floats high = load_grains<Grain / 2>(columns + Grain / 2 * lanes);
        return xsimd::bitwise_cast<float>(
            xsimd::bitwise_cast<std::uint32_t>(every_other<0>(low, high)) +
            xsimd::bitwise_cast<std::uint32_t>(every_other<1>(low, high)));
    }
}

template <int Grain>
void integrate_grains(SumsView sums, std::uint32_t* nodes) {
    const int columns = sums.width / Grain;
    const std::ptrdiff_t stride = (std::ptrdiff_t{columns} + 1) * bins;
    for (int band = 0; band < sums.bands; ++band) {
        std::uint32_t* out = nodes + (band + 1) * stride + bins;
        BinWords running[bins / bin_lanes];
        for (auto& part : running) {
            part = BinWords(0);
        }
        for (int first = 0; first < columns; first += lanes) {
            Floats by_bin[bins];
            for (int bin = 0; bin < bins; ++bin) {
                by_bin[bin] = load_grains<Grain>(bin_row(sums, band, bin) + first * Grain);
            }
            interleave(by_bin);
            alignas(sizeof(Words)) std::uint32_t by_node[lanes * bins];
            for (int index = 0; index < bins; ++index) {
                xsimd::bitwise_cast<std::uint32_t>(by_bin[index])
                    .store_aligned(by_node + index * lanes);
            }
            const int count = smaller(lanes, columns - first);
            for (int node = 0; node < count; ++node, out += bins) {
                for (int bin = 0; bin < bins; bin += bin_lanes) {
                    BinWords& sum = running[bin / bin_lanes];
                    sum += load_bins(by_node + node * bins + bin);
                    (sum + load_bins(out - stride + bin)).store_unaligned(out + bin);
                }
            }
        }
    }
}

void integrate(SumsView sums, std::uint32_t* nodes) {
    constexpr decltype(&integrate) by_grain[] = {integrate_grains<1>, integrate_grains<2>,
                                                 integrate_grains<4>};
    by_grain[sums.grain / 2](sums, nodes);
}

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

void add_node_totals(const std::uint32_t* nodes, int count, std::uint32_t* totals) {
    for (std::ptrdiff_t node = 0; node < count; node += lanes) {
        add_to(totals + node,
               xsimd::bitwise_cast<std::uint32_t>(load_grains<bins>(nodes + node * bins)));
    }
}

void drain(SumsView sums, PlaneView out) {
    for (int y = 0; y < sums.bands; ++y) {
        std::uint32_t* values = bin_row(sums, y, 0);
        for (int x = 0; x < out.width; x += lanes) {
            store(row(out, y) + x, signed_value(Words::load_aligned(values + x)));
            Words(0).store_aligned(values + x);
        }
    }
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

extern const PoolKernels pool_kernels{vote,         add_to_bin,      integrate, pool_cells,
                                      pool_grid,    add_node_totals, drain,     vote_dodecahedron,
                                      l2_normalise, root_sift};

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
