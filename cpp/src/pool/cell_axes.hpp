#pragma once

#include "simd/pool_kernels.hpp"

namespace gbhlfd {

/// The local part model along one axis. Level 0 is the root: two cells of ceil(extent / 2), the
/// second flush with the far end. Each further level first splits the extent into two overlapping
/// parts of floor(extent / 1.5), the second starting half a part in. Neighbouring cells lie
/// `stride` values apart; the eight cells of a part come together, and so do the eight parts of a
/// part.
simd::CellAxis part_axis(int extent, int level, int stride);

/// Splits each cell into `count` pieces that lie `stride` values apart, for HOG3D's sub-blocks.
simd::CellAxis subdivided(const simd::CellAxis& axis, int count, int stride);

int cell_extent(const simd::CellAxis& axis, int cell);

}  // namespace gbhlfd
