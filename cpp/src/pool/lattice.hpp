#pragma once

#include "frame/plane.hpp"
#include "gbhlfd/recipe.hpp"

namespace gbhlfd {

/// The lattice that patch edges lie on: every `grain` pixels and every `step` fields.
struct Lattice {
    /// The frame, in the pixels that patches count.
    Size size;
    int grain = 1;
    int step = 1;

    /// `pixels / grain`. A grain is 1, 2 or 4, and a shift is much quicker than a division.
    [[nodiscard]] int nodes(int pixels) const { return pixels >> (grain / 2); }
};

Lattice lattice_of(const Branch& branch, Size finest);

}  // namespace gbhlfd
