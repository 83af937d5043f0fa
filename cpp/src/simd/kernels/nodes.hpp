#pragma once

#include "simd/kernels/batch.hpp"
#include "simd/vote_kernels.hpp"

namespace gbhlfd::simd::GBHLFD_LEVEL {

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

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
