#include "simd/flow_kernels.hpp"
#include "simd/kernels/batch.hpp"
#include "simd/kernels/constancy.hpp"
#include "simd/kernels/tvl1_steps.hpp"

// The equations are in field/integer_tvl1.hpp.
namespace gbhlfd::simd::GBHLFD_LEVEL {
namespace {

/// For each pixel, what belongs to the flow's x component and then what belongs to its y.
using Pairs = xsimd::batch<std::int16_t, Arch>;

constexpr int depth = IntegerTvL1Kernels::depth;
constexpr int dual_depth = IntegerTvL1Kernels::dual_depth;
constexpr float per_pixel = IntegerTvL1Kernels::per_pixel;
constexpr int pair_bits = 16;
constexpr float largest = 32767;
constexpr std::int16_t damping = 32768 / 16 * 15;
constexpr float root_half = 0.70710678F;

/// The layers of a residual.
enum Term { normal, offset, reach };
/// The layers of the dual variables, which are stored times theta / tau.
enum Dual { across, down };

XSIMD_INLINE Pairs load_pairs(const float* values) {
    return load_bits<Pairs>(values);
}

XSIMD_INLINE Pairs paired(Floats first, Floats second) {
    const auto rounded = [](Floats values) {
        const Floats kept = xsimd::min(xsimd::max(values, Floats(-largest)), Floats(largest));
        return xsimd::bitwise_cast<std::uint32_t>(xsimd::nearbyint_as_int(kept));
    };
    const Words low = rounded(first) & Words(0xFFFF);
    return xsimd::bitwise_cast<std::int16_t>(low | (rounded(second) << pair_bits));
}

XSIMD_INLINE Pairs swapped(Pairs pairs) {
    const Words words = xsimd::bitwise_cast<std::uint32_t>(pairs);
    return xsimd::bitwise_cast<std::int16_t>((words << pair_bits) | (words >> pair_bits));
}

XSIMD_INLINE Pairs within(Pairs values, Pairs bound) {
    return xsimd::min(xsimd::max(values, -bound), bound);
}

/// values x fractions / 2^15, rounded. xsimd has no such product, but compilers know this loop.
XSIMD_INLINE Pairs scaled(Pairs values, Pairs fractions) {
    std::int16_t first[Pairs::size];
    std::int16_t second[Pairs::size];
    std::int16_t product[Pairs::size];
    values.store_unaligned(first);
    fractions.store_unaligned(second);
    for (std::size_t lane = 0; lane < Pairs::size; ++lane) {
        product[lane] = static_cast<std::int16_t>((((first[lane] * second[lane]) >> 14) + 1) >> 1);
    }
    return Pairs::load_unaligned(product);
}

void linearise(PlaneView before, PlaneView after, FlowView flow, float lambda_theta,
               PlaneView warped, PlaneView residual, PlaneView pairs) {
    warped = warped_by_cubic(before, after, flow, warped);
    for (int y = 0; y < before.height; ++y) {
        const Layers out = layers<depth>(residual, y);
        for (int x = 0; x < before.width; x += lanes) {
            const auto [along_x, along_y, wanted] = constraint(before, warped, flow, x, y);
            const Floats slope =
                xsimd::sqrt(least_slope * least_slope + along_x * along_x + along_y * along_y);
            const Floats inverse = 1.F / slope;
            const Floats distance = wanted * inverse * -per_pixel;
            const Floats longest_step = slope * (lambda_theta * per_pixel);
            const Floats unit = largest * inverse;
            store_bits(out[normal] + x, paired(along_x * unit, along_y * unit));
            store_bits(out[offset] + x, paired(distance, distance));
            store_bits(out[reach] + x, paired(longest_step, longest_step));
            store_bits(row(pairs, y) + x, paired(load(row(flow.x, y) + x) * per_pixel,
                                                 load(row(flow.y, y) + x) * per_pixel));
        }
    }
}

XSIMD_INLINE void update_flow(PlaneView residual, PlaneView dual, PlaneView pairs, int y) {
    const Layers form = layers<depth>(residual, y);
    const Layers here = layers<dual_depth>(dual, y);
    const float* above = layers<dual_depth>(dual, larger(y - 1, 0))[down];
    const Pairs has_above(static_cast<std::int16_t>(y > 0 ? -1 : 0));
    // Halves round up and down in alternate rows, so that the flow does not creep one way.
    const Pairs half(static_cast<std::int16_t>(1 + y % 2));
    float* flows = row(pairs, y);
    for (int x = 0; x < pairs.width; x += lanes) {
        const Pairs flow = load_pairs(flows + x);
        const Pairs direction = load_pairs(form[normal] + x);
        const Pairs terms = scaled(flow, direction);
        const Pairs error =
            xsimd::sadd(xsimd::sadd(terms, swapped(terms)), load_pairs(form[offset] + x));
        const Pairs step = scaled(within(error, load_pairs(form[reach] + x)), direction);
        const Pairs divergence = load_pairs(here[across] + x) - load_pairs(here[across] + x - 1) +
                                 load_pairs(here[down] + x) - (has_above & load_pairs(above + x));
        store_bits(flows + x, xsimd::sadd(flow, ((divergence + half) >> 2) - step));
    }
}

/// Its upright sides lie `radius` from the centre, and the middles of the others at `slant` along
/// each axis.
struct Octagon {
    Pairs radius;
    Pairs slant;
};

/// Forward differences are zero across the border.
XSIMD_INLINE void update_dual(PlaneView pairs, Octagon octagon, PlaneView dual, int y) {
    const Layers here = layers<dual_depth>(dual, y);
    const float* flows = row(pairs, y);
    const float* below = clamped_row(pairs, y + 1);
    const Pairs largest_sum = octagon.slant + octagon.slant;
    const Pairs corner = largest_sum - octagon.radius;
    replicate_neighbours(row(pairs, y), pairs.width);
    for (int x = 0; x < pairs.width; x += lanes) {
        const Pairs flow = load_pairs(flows + x);
        const auto ascended = [&](const float* variable, const float* next) {
            const Pairs slope = xsimd::ssub(load_pairs(next), flow);
            return scaled(xsimd::sadd(load_pairs(variable), slope), Pairs(damping));
        };
        const Pairs along_x = ascended(here[across] + x, flows + x + 1);
        const Pairs along_y = ascended(here[down] + x, below + x);
        const Pairs lead = xsimd::ssub(xsimd::abs(along_x), xsimd::abs(along_y)) >> 1;
        const Pairs bound = xsimd::max(xsimd::min(octagon.slant + lead, octagon.radius), corner);
        store_bits(here[across] + x, within(along_x, bound));
        store_bits(here[down] + x, within(along_y, largest_sum - bound));
    }
}

void minimise(PlaneView residual, float theta, int iterations, PlaneView dual, PlaneView pairs) {
    const Floats radius(4 * theta * per_pixel);
    const Floats slant = radius * root_half;
    const Octagon octagon{paired(radius, radius), paired(slant, slant)};
    alternate(
        pairs.height, iterations, [&](int y) { update_flow(residual, dual, pairs, y); },
        [&](int y) { update_dual(pairs, octagon, dual, y); });
}

void unpair(PlaneView pairs, FlowView flow) {
    for (int y = 0; y < pairs.height; ++y) {
        for (int x = 0; x < pairs.width; x += lanes) {
            const Ints both = load_bits<Ints>(row(pairs, y) + x);
            const Ints first = (both << pair_bits) >> pair_bits;
            store(row(flow.x, y) + x, xsimd::to_float(first) * (1 / per_pixel));
            store(row(flow.y, y) + x, xsimd::to_float(both >> pair_bits) * (1 / per_pixel));
        }
    }
}

}  // namespace

extern const IntegerTvL1Kernels integer_tvl1_kernels{linearise, minimise, median<Pairs>, unpair};

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
