#include "simd/kernels/nodes.hpp"
#include "simd/kernels/shuffles.hpp"

namespace gbhlfd::simd::GBHLFD_LEVEL {
namespace {

/// Per bin, the votes of `lanes` columns.
using Votes = Words[bins];

/// Sums travel through the shuffles as the bit patterns of floats.
XSIMD_INLINE Floats as_floats(Words sums) {
    return xsimd::bitwise_cast<float>(sums);
}
XSIMD_INLINE Words as_words(Floats bits) {
    return xsimd::bitwise_cast<std::uint32_t>(bits);
}

XSIMD_INLINE Words fixed_point(Floats value) {
    return xsimd::bitwise_cast<std::uint32_t>(xsimd::nearbyint_as_int(value));
}

XSIMD_INLINE Floats weighted(Floats values, const Ballot& ballot, int x, int y) {
    const Floats scaled = values * ballot.scale;
    return ballot.weights.data == nullptr ? scaled : scaled * load(row(ballot.weights, y) + x);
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

XSIMD_INLINE Words only_where(Floats::batch_bool_type chosen, Words amounts) {
    return amounts & as_words(xsimd::bitwise_cast(chosen));
}

/// Every vector lies between one axis and one diagonal. Each of those two shares is summed in all,
/// and under three conditions, which takes half the work of summing each bin under its own.
template <int Rows>
XSIMD_INLINE void vote_for_directions(const Ballot& ballot, int x, int top, Votes& votes) {
    Words axes(0);
    Words upright(0);
    Words west(0);
    Words north(0);
    Words diagonals(0);
    Words leftward(0);
    Words upward(0);
    Words north_west(0);
    for (int y = top; y < top + Rows; ++y) {
        const Floats dx = load(row(ballot.x, y) + x);
        const Floats dy = load(row(ballot.y, y) + x);
        const Floats wide = xsimd::abs(dx);
        const Floats tall = xsimd::abs(dy);
        const Floats length = xsimd::min(xsimd::sqrt(dx * dx + dy * dy), Floats(ballot.bound));
        const Floats amount = weighted(length, ballot, x, y);
        const Floats ratio =
            xsimd::min(wide, tall) / xsimd::max(xsimd::max(wide, tall), Floats(1e-20F));
        const Floats to_diagonal = amount * octant_angle(ratio);
        const Words diagonal = fixed_point(to_diagonal);
        const Words axis = fixed_point(amount - to_diagonal);

        const auto left = dx < 0.F;
        const auto up = dy < 0.F;
        const Words steep = only_where(tall > wide, axis);
        const Words to_left = only_where(left, diagonal);
        axes += axis;
        upright += steep;
        west += only_where(left, axis - steep);
        north += only_where(up, steep);
        diagonals += diagonal;
        leftward += to_left;
        upward += only_where(up, diagonal);
        north_west += only_where(up, to_left);
    }
    votes[0] = axes - upright - west;
    votes[2] = upright - north;
    votes[3] = leftward - north_west;
    votes[4] = west;
    votes[5] = north_west;
    votes[6] = north;
    votes[7] = upward - north_west;
    votes[1] = diagonals - leftward - votes[7];
}

template <int Rows>
XSIMD_INLINE void sum_components(const Ballot& ballot, int x, int top, Votes& votes) {
    const PlaneView components[] = {ballot.x, ballot.y, ballot.t};
    for (int y = top; y < top + Rows; ++y) {
        for (int bin = 0; bin < 3; ++bin) {
            votes[bin] += fixed_point(weighted(load(row(components[bin], y) + x), ballot, x, y));
        }
    }
}

XSIMD_INLINE std::uint32_t* bin_row(SumsView sums, int y, int bin) {
    return sums.data + (y * bins + bin) * sums.stride;
}

void vote(const Ballot& given, SumsView sums) {
    const Ballot ballot = given;
    for (int y = 0; y < ballot.x.height; ++y) {
        for (int x = 0; x < ballot.x.width; x += lanes) {
            Votes votes;
            vote_for_directions<1>(ballot, x, y, votes);
            for (int bin = 0; bin < bins; ++bin) {
                std::uint32_t* sum = bin_row(sums, y, bin) + x;
                (Words::load_aligned(sum) + votes[bin]).store_aligned(sum);
            }
        }
    }
}

void drain(SumsView sums, PlaneView out) {
    for (int y = 0; y < out.height; ++y) {
        std::uint32_t* values = bin_row(sums, y, 0);
        for (int x = 0; x < out.width; x += lanes) {
            store(row(out, y) + x, signed_value(Words::load_aligned(values + x)));
            Words(0).store_aligned(values + x);
        }
    }
}

XSIMD_INLINE Floats added(Floats first, Floats second) {
    return as_floats(as_words(first) + as_words(second));
}

/// Turns four bins' votes into quads of those bins, one for each Grain columns. Batch k gets node k
/// of every four columns.
template <int Grain>
XSIMD_INLINE void gather_bins(const Words* votes, Floats (&out)[quad]) {
    for (int bin = 0; bin < quad; ++bin) {
        out[bin] = as_floats(votes[bin]);
    }
    unzip<EveryOtherInQuad, quad>(out);
    if constexpr (Grain == 1) {
        unzip<EveryOtherInQuad, quad>(out);
    } else {
        out[0] = added(out[0], out[2]);
        out[1] = added(out[1], out[3]);
        unzip<EveryOtherInQuad, 2>(out);
        out[0] = Grain == 4 ? added(out[0], out[1]) : out[0];
    }
}

template <int Grain, bool Directions>
void integrate_bands(const Ballot& given, NodesView nodes) {
    constexpr int per_quad = quad / Grain;
    constexpr int per_batch = lanes / Grain;
    const Ballot ballot = given;
    const int columns = ballot.x.width / Grain;
    for (std::ptrdiff_t at = 0; at < nodes.stride; at += bin_lanes) {
        BinWords(0).store_unaligned(nodes.above + at);
    }
    for (int band = 0; band < ballot.x.height / Grain; ++band) {
        const std::uint32_t* earlier = nodes.earlier + (band + 1) * nodes.stride;
        std::uint32_t* later = nodes.later + (band + 1) * nodes.stride;
        BinWords running[bins / bin_lanes];
        for (auto& part : running) {
            part = BinWords(0);
        }
        for (int first = 0; first < columns; first += per_batch) {
            const Words none(0);
            Votes votes = {none, none, none, none, none, none, none, none};
            if constexpr (Directions) {
                vote_for_directions<Grain>(ballot, first * Grain, band * Grain, votes);
            } else {
                sum_components<Grain>(ballot, first * Grain, band * Grain, votes);
            }
            Floats low[quad];
            Floats high[quad];
            gather_bins<Grain>(votes, low);
            gather_bins<Grain>(votes + quad, high);
            alignas(sizeof(Words)) std::uint32_t by_node[per_quad][2 * lanes];
            for (int index = 0; index < per_quad; ++index) {
                as_words(shuffled<QuadsInTurn<0>>(low[index], high[index]))
                    .store_aligned(by_node[index]);
                as_words(shuffled<QuadsInTurn<1>>(low[index], high[index]))
                    .store_aligned(by_node[index] + lanes);
            }
            for (int node = 0; node < per_batch && first + node < columns; ++node) {
                for (int bin = 0; bin < bins; bin += bin_lanes) {
                    const int at = (first + node + 1) * bins + bin;
                    BinWords& sum = running[bin / bin_lanes];
                    sum += load_bins(by_node[node % per_quad] + node / per_quad * bins + bin);
                    const BinWords area = sum + load_bins(nodes.above + at);
                    area.store_unaligned(nodes.above + at);
                    (area + load_bins(earlier + at)).store_unaligned(later + at);
                }
            }
        }
    }
}

void integrate(const Ballot& ballot, NodesView nodes) {
    constexpr decltype(&integrate) by_grain[] = {integrate_bands<1, true>, integrate_bands<2, true>,
                                                 integrate_bands<4, true>};
    (ballot.t.data != nullptr ? integrate_bands<1, false> : by_grain[nodes.grain / 2])(ballot,
                                                                                       nodes);
}

/// Undoes the order in which `gather_bins` leaves whole batches.
struct QuadsTransposed {
    static constexpr std::uint32_t source(std::uint32_t lane) {
        return lane % quads * quad + lane / quads;
    }
};

void add_node_totals(const std::uint32_t* nodes, int count, std::uint32_t* totals) {
    for (std::ptrdiff_t node = 0; node < count; node += lanes) {
        Words folded[quad];
        for (std::ptrdiff_t index = 0; index < quad; ++index) {
            const std::uint32_t* own = nodes + node * bins + 2 * index * lanes;
            Floats pair[] = {as_floats(Words::load_unaligned(own)),
                             as_floats(Words::load_unaligned(own + lanes))};
            unzip<EveryOtherQuad, 2>(pair);
            folded[index] = as_words(pair[0]) + as_words(pair[1]);
        }
        Floats sums[quad];
        gather_bins<quad>(folded, sums);
        const Words in_order = as_words(shuffled<QuadsTransposed>(sums[0], sums[0]));
        (Words::load_aligned(totals + node) + in_order).store_aligned(totals + node);
    }
}

}  // namespace

extern const VoteKernels vote_kernels{vote, drain, integrate, add_node_totals};

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
