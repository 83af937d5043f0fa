#include "pool/lattice.hpp"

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

}  // namespace gbhlfd
