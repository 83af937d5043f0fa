#include "simd/flow_kernels.hpp"
#include "simd/kernels/batch.hpp"

namespace gbhlfd::simd::GBHLFD_LEVEL {

extern const FarnebackKernels farneback_kernels;
extern const TvL1Kernels tvl1_kernels;
extern const IntegerTvL1Kernels integer_tvl1_kernels;
extern const HornSchunckKernels horn_schunck_kernels;
extern const LucasKanadeKernels lucas_kanade_kernels;

extern const FlowKernels flow_kernels{farneback_kernels, tvl1_kernels, integer_tvl1_kernels,
                                      horn_schunck_kernels, lucas_kanade_kernels};

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
