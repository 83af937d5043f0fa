#pragma once

#include <cstdint>
#include <utility>

#include "simd/kernels/batch.hpp"

// A batch is one, two or four quads of four values. Moving values within their quads, or moving
// whole quads, takes one instruction at every level, so the other shuffles are made of those.
namespace gbhlfd::simd::GBHLFD_LEVEL {

constexpr int quad = 4;
constexpr int quads = lanes / quad;

template <typename Pattern, std::uint32_t... Lane>
XSIMD_INLINE Floats shuffled(Floats low, Floats high,
                             std::integer_sequence<std::uint32_t, Lane...> /*lanes*/) {
    return xsimd::shuffle(low, high,
                          xsimd::batch_constant<std::uint32_t, Arch, Pattern::source(Lane)...>());
}

/// Each lane takes the value at `Pattern::source(lane)` of two batches laid end to end.
template <typename Pattern>
XSIMD_INLINE Floats shuffled(Floats low, Floats high) {
    return shuffled<Pattern>(low, high, std::make_integer_sequence<std::uint32_t, lanes>());
}

/// In each quad, the even (Start = 0) or odd (Start = 1) values of `low`, and then of `high`.
template <std::uint32_t Start>
struct EveryOtherInQuad {
    static constexpr std::uint32_t source(std::uint32_t lane) {
        return lane % quad / 2 * lanes + lane / quad * quad + lane % 2 * 2 + Start;
    }
};

/// The even or odd quads of `low`, and then of `high`.
template <std::uint32_t Start>
struct EveryOtherQuad {
    static constexpr std::uint32_t source(std::uint32_t lane) {
        return (lane / quad * 2 + Start) * quad + lane % quad;
    }
};

/// The first or second half of: a quad of `low`, a quad of `high`, the next of `low`, and so on.
template <std::uint32_t Half>
struct QuadsInTurn {
    static constexpr std::uint32_t source(std::uint32_t lane) {
        const std::uint32_t place = Half * quads + lane / quad;
        return place % 2 * lanes + place / 2 * quad + lane % quad;
    }
};

/// Parts each of Count / 2 pairs of batches, `Apart` places apart, into its evens and its odds.
template <template <std::uint32_t> class EveryOther, int Count, int Apart = 1>
XSIMD_INLINE void unzip(Floats* batches) {
    Floats next[Count];
    for (int pair = 0; pair < Count / 2; ++pair) {
        const Floats low = batches[2 * pair * Apart];
        const Floats high = batches[(2 * pair + 1) * Apart];
        next[pair] = shuffled<EveryOther<0>>(low, high);
        next[pair + Count / 2] = shuffled<EveryOther<1>>(low, high);
    }
    for (int index = 0; index < Count; ++index) {
        batches[index * Apart] = next[index];
    }
}

XSIMD_INLINE void transpose(Floats (&batches)[lanes]) {
    for (int first = 0; first < lanes; first += quad) {
        unzip<EveryOtherInQuad, quad>(batches + first);
        unzip<EveryOtherInQuad, quad>(batches + first);
    }
    if constexpr (quads > 1) {
        for (int first = 0; first < quad; ++first) {
            for (int round = 1; round < quads; round *= 2) {
                unzip<EveryOtherQuad, quads, quad>(batches + first);
            }
        }
    }
}

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
