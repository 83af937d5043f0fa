#include "pool/integral_planes.hpp"

#include <algorithm>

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
    : grain_(grain),
      kept_(kept),
      row_stride_(std::ptrdiff_t{size.width / grain + 1} * simd::bins),
      plane_stride_(row_stride_ * (size.height / grain + 1)),
      nodes_(checked_length(size, grain, kept)),
      above_(row_stride_),
      voter_(bound, largest_box) {}

void IntegralPlanes::add(const FieldPlanes& field, const Plane& weights) {
    const int latest = equal_planes_ == 0 ? newest_ + 1 : newest_;
    simd::kernels().vote.integrate(
        voter_.ballot(field, weights),
        {plane(latest), plane(newest_ + 1), above_.data(), row_stride_, grain_});
    equal_planes_ = 0;
}

void IntegralPlanes::repeat() {
    if (equal_planes_ == 0) {
        return;
    }
    const std::uint32_t* newest = plane(newest_);
    std::transform(newest, newest + plane_stride_, plane(newest_ + kept_ - 1), plane(newest_ + 1),
                   [](std::uint32_t now, std::uint32_t before) { return 2 * now - before; });
    equal_planes_ = 0;
}

void IntegralPlanes::take_plane() {
    if (equal_planes_ == kept_) {
        return;
    }
    if (equal_planes_ > 0) {
        std::copy_n(plane(newest_), plane_stride_, plane(newest_ + 1));
    }
    ++equal_planes_;
    newest_ = (newest_ + 1) % kept_;
}

}  // namespace gbhlfd
