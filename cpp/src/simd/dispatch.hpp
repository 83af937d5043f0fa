#pragma once

#include <vector>

#include "simd/encode_kernels.hpp"
#include "simd/flow_kernels.hpp"
#include "simd/image_kernels.hpp"
#include "simd/pool_kernels.hpp"
#include "simd/saliency_kernels.hpp"
#include "simd/vote_kernels.hpp"

namespace gbhlfd::simd {

/// Every kernel, compiled for one instruction set.
struct Kernels {
    const char* level;
    const ImageKernels& image;
    const FlowKernels& flow;
    const SaliencyKernels& saliency;
    const VoteKernels& vote;
    const PoolKernels& pool;
    const EncodeKernels& encode;
};

/// The levels that this CPU runs, slowest first.
std::vector<Kernels> supported_levels();

/// The level that GBHLFD_SIMD names, or else the fastest. Throws Error if the CPU lacks it.
const Kernels& kernels();

}  // namespace gbhlfd::simd
