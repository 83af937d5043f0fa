#include "pool/integral_planes.hpp"

#include "pool/stream_memory.hpp"
#include "simd/dispatch.hpp"

namespace gbhlfd {

std::size_t IntegralPlanes::checked_length(Size size, int grain, int kept) {
    const std::size_t length =
        simd::elements(kept, size.height / grain + 1, size.width / grain + 1, simd::bins);
    check_buffer_size(length * sizeof(std::uint32_t));
    // Kernels read whole vectors of nodes.
    return length + simd::elements(simd::widest, simd::bins);
}

IntegralPlanes::IntegralPlanes(Size size, int grain, int kept, float bound,
                               std::int64_t largest_box)
    : kept_(kept),
      row_stride_(std::ptrdiff_t{size.width / grain + 1} * simd::bins),
      plane_stride_(row_stride_ * (size.height / grain + 1)),
      nodes_(checked_length(size, grain, kept)),
      sums_(size, grain, bound, largest_box) {}

void IntegralPlanes::take_plane() {
    if (equal_planes_ == kept_) {
        return;
    }
    ++equal_planes_;
    newest_ = (newest_ + 1) % kept_;
    simd::kernels().pool.integrate(sums_.view(), nodes_.data() + newest_ * plane_stride_);
}

}  // namespace gbhlfd
