#include "simd/dispatch.hpp"

#include <cstdlib>
#include <string>
#include <xsimd/xsimd.hpp>

#include "gbhlfd/errors.hpp"

// Declares the tables that the kernel sources define in one level's namespace, and gathers them.
#define GBHLFD_DECLARE_LEVEL(level)                                                     \
    namespace level {                                                                   \
    extern const ImageKernels image_kernels;                                            \
    extern const FlowKernels flow_kernels;                                              \
    extern const SaliencyKernels saliency_kernels;                                      \
    extern const VoteKernels vote_kernels;                                              \
    extern const PoolKernels pool_kernels;                                              \
    extern const EncodeKernels encode_kernels;                                          \
    constexpr Kernels all{#level,       image_kernels, flow_kernels,  saliency_kernels, \
                          vote_kernels, pool_kernels,  encode_kernels};                 \
    }

namespace gbhlfd::simd {

#if defined(__x86_64__) || defined(_M_X64)
GBHLFD_DECLARE_LEVEL(sse2)
GBHLFD_DECLARE_LEVEL(avx2)
GBHLFD_DECLARE_LEVEL(avx512)

std::vector<Kernels> supported_levels() {
    const auto cpu = xsimd::available_architectures();
    std::vector<Kernels> levels{sse2::all};
    if (cpu.fma3_avx2 != 0) {
        levels.push_back(avx2::all);
    }
    // Every CPU with the BW and DQ extensions also has VL.
    if (cpu.avx512bw != 0 && cpu.avx512dq != 0) {
        levels.push_back(avx512::all);
    }
    return levels;
}
#else
GBHLFD_DECLARE_LEVEL(neon)

std::vector<Kernels> supported_levels() {
    return {neon::all};
}
#endif

namespace {

Kernels choose_level() {
    const auto levels = supported_levels();
    const char* wanted = std::getenv("GBHLFD_SIMD");  // NOLINT(concurrency-mt-unsafe)
    if (wanted == nullptr || *wanted == '\0') {
        return levels.back();
    }
    std::string names;
    for (const auto& candidate : levels) {
        if (std::string(wanted) == candidate.level) {
            return candidate;
        }
        names += std::string(names.empty() ? "" : ", ") + candidate.level;
    }
    throw Error("GBHLFD_SIMD is '" + std::string(wanted) + "', but this CPU runs only " + names);
}

}  // namespace

const Kernels& kernels() {
    static const Kernels chosen = choose_level();
    return chosen;
}

}  // namespace gbhlfd::simd
