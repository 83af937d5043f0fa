#include "pool/sampler.hpp"

#include <numeric>

namespace gbhlfd {

Lattice lattice_of(const Branch& branch, Size finest) {
    if (branch.pooling == Pooling::parts) {
        const int shift = branch.part_levels - 1;
        return {{finest.width >> shift, finest.height >> shift}};
    }
    int step = 0;
    for (const int length : branch.lengths) {
        step = std::gcd(step, length / branch.time_cells);
    }
    return {finest, branch.grain, step};
}

float MotionMeter::mean(int x, int y, Size nodes, int age) const {
    float energy = 0;
    for (const IntegralPlanes* planes : planes_) {
        energy += planes->energy(x, y, nodes, age);
    }
    const int per_node = lattice_.grain * lattice_.grain * lattice_.step;
    return energy / static_cast<float>(simd::elements(nodes.width, nodes.height, age, per_node));
}

float MotionMeter::in(const Patch& patch) const {
    const int side = lattice_.nodes(patch.size);
    return mean(lattice_.nodes(patch.x), lattice_.nodes(patch.y), {side, side},
                patch.length / lattice_.step);
}

float MotionMeter::overall() const {
    const Size size = lattice_.size;
    return mean(0, 0, {lattice_.nodes(size.width), lattice_.nodes(size.height)}, 1);
}

}  // namespace gbhlfd
