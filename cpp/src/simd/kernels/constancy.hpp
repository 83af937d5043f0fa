#pragma once

#include "simd/flow_kernels.hpp"
#include "simd/kernels/flush.hpp"
#include "simd/kernels/warp.hpp"

// Brightness constancy around the flow so far, d0. With J the second frame warped by d0, and g the
// gradient of (I + J) / 2, the flow d should have g . d = g . d0 - (J - I).
namespace gbhlfd::simd::GBHLFD_LEVEL {

/// In grey levels per pixel. Smaller slopes are rounding noise.
constexpr float least_slope = 1e-3F;

/// Writes J. Where the flow leaves the picture, the first frame stands in, so d0 fits there.
template <typename Interpolation>
XSIMD_INLINE void warp_frame(PlaneView before, PlaneView after, FlowView flow, PlaneView warped) {
    for (int y = 0; y < before.height; ++y) {
        for (int x = 0; x < before.width; x += lanes) {
            Floats moved[1];
            const Mask inside = warp<Interpolation>(after, x, y, load(row(flow.x, y) + x),
                                                    load(row(flow.y, y) + x), moved);
            store(row(warped, y) + x, xsimd::select(inside, moved[0], load(row(before, y) + x)));
        }
    }
    for (int y = 0; y < before.height; ++y) {
        replicate_neighbours(row(before, y), before.width);
        replicate_neighbours(row(warped, y), before.width);
    }
}

/// g, and the value that g . d should have.
struct Constraint {
    Floats gx;
    Floats gy;
    Floats wanted;
};

XSIMD_INLINE Constraint constraint(PlaneView before, PlaneView warped, FlowView flow, int x,
                                   int y) {
    const auto sum_at = [&](int line, int column) {
        return load(clamped_row(before, line) + column) + load(clamped_row(warped, line) + column);
    };
    const Floats gx = flushed((sum_at(y, x + 1) - sum_at(y, x - 1)) * 0.25F, least_slope);
    const Floats gy = flushed((sum_at(y + 1, x) - sum_at(y - 1, x)) * 0.25F, least_slope);
    const Floats change = load(row(warped, y) + x) - load(row(before, y) + x);
    return {gx, gy, gx * load(row(flow.x, y) + x) + gy * load(row(flow.y, y) + x) - change};
}

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
