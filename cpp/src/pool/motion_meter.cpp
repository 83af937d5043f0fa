#include "pool/motion_meter.hpp"

#include <algorithm>
#include <utility>

#include "simd/dispatch.hpp"

namespace gbhlfd {

MotionMeter::MotionMeter(Lattice lattice, std::vector<const IntegralPlanes*> components)
    : lattice_(lattice),
      components_(std::move(components)),
      nodes_{lattice.nodes(lattice.size.width), lattice.nodes(lattice.size.height)} {
    if (components_.empty()) {
        return;
    }
    const IntegralPlanes& first = *components_.front();
    per_node_ = first.scale() * static_cast<float>(lattice.grain * lattice.grain * lattice.step);
    const int count = simd::padded((nodes_.width + 1) * (nodes_.height + 1));
    totals_.assign(first.kept(), simd::Aligned<std::uint32_t>(count));
}

void MotionMeter::take_plane() {
    if (totals_.empty()) {
        return;
    }
    std::rotate(totals_.begin(), totals_.end() - 1, totals_.end());
    auto& newest = totals_.front();
    std::fill(newest.begin(), newest.end(), 0);
    for (const IntegralPlanes* component : components_) {
        simd::kernels().vote.add_node_totals(component->node(0, 0, 0),
                                             static_cast<int>(newest.size()), newest.data());
    }
}

}  // namespace gbhlfd
