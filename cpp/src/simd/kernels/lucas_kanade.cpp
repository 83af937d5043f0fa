#include "simd/flow_kernels.hpp"
#include "simd/kernels/constancy.hpp"

namespace gbhlfd::simd::GBHLFD_LEVEL {
namespace {

constexpr int terms = LucasKanadeKernels::terms;
constexpr int radius = LucasKanadeKernels::window_radius;
constexpr int kept_rows = LucasKanadeKernels::kept_rows;
/// A Gaussian with sigma 1.3, from the centre outwards.
constexpr float window[radius + 1] = {0.308687F, 0.229628F, 0.094527F, 0.021534F};

/// Writes g_x^2, g_x g_y, g_y^2, and g times (g . d0 - (J - I)), for one row.
void write_terms(PlaneView before, PlaneView warped, FlowView flow, int y, Layers out) {
    for (int x = 0; x < before.width; x += lanes) {
        const auto [gx, gy, wanted] = constraint(before, warped, flow, x, y);
        store(out[0] + x, gx * gx);
        store(out[1] + x, gx * gy);
        store(out[2] + x, gy * gy);
        store(out[3] + x, gx * wanted);
        store(out[4] + x, gy * wanted);
    }
}

template <typename At>
XSIMD_INLINE Floats windowed(At at) {
    Floats sum = at(0) * window[0];
    for (int offset = 1; offset <= radius; ++offset) {
        sum = xsimd::fma(at(-offset) + at(offset), Floats(window[offset]), sum);
    }
    return sum;
}

void blur_down(PlaneView scratch, int y, int width, int height, Layers out) {
    const float* lines[2 * radius + 1];
    for (int offset = -radius; offset <= radius; ++offset) {
        const int line = larger(0, smaller(y + offset, height - 1));
        lines[radius + offset] = layers<terms>(scratch, line % kept_rows)[0];
    }
    for (int term = 0; term < terms; ++term) {
        const std::ptrdiff_t start = term * scratch.stride;
        for (int x = 0; x < width; x += lanes) {
            store(out[term] + x,
                  windowed([&](int offset) { return load(lines[radius + offset] + start + x); }));
        }
    }
    for (int term = 0; term < terms; ++term) {
        replicate_ends(out[term], width);
    }
}

void blur_across_and_solve(Layers blurred, float lambda, int width, float* flow_x, float* flow_y) {
    for (int x = 0; x < width; x += lanes) {
        Floats mean[terms];
        for (int term = 0; term < terms; ++term) {
            mean[term] = windowed([&](int offset) { return load(blurred[term] + x + offset); });
        }
        const Floats xx = mean[0] + lambda;
        const Floats xy = mean[1];
        const Floats yy = mean[2] + lambda;
        const Floats right_x = xsimd::fma(load(flow_x + x), Floats(lambda), mean[3]);
        const Floats right_y = xsimd::fma(load(flow_y + x), Floats(lambda), mean[4]);
        // The padding past the width is zeroed, so that it cannot grow from frame to frame.
        const Mask inside = lane_numbers() < Floats(static_cast<float>(width - x));
        const Floats inverse = xsimd::select(inside, 1.F / (xx * yy - xy * xy), Floats(0.F));
        store(flow_x + x, flushed((yy * right_x - xy * right_y) * inverse, least_motion));
        store(flow_y + x, flushed((xx * right_y - xy * right_x) * inverse, least_motion));
    }
}

void refine(PlaneView before, PlaneView after, float lambda, PlaneView warped, PlaneView scratch,
            FlowView flow) {
    const int height = before.height;
    warped.height = height;
    warp_frame<Tent>(before, after, flow, warped);
    // Each step works a row behind the one before, so no load waits for a store that overlaps it.
    for (int y = 0; y <= height + radius; ++y) {
        if (y < height) {
            write_terms(before, warped, flow, y, layers<terms>(scratch, y % kept_rows));
        }
        const int blurred = y - radius;
        if (blurred >= 0 && blurred < height) {
            blur_down(scratch, blurred, before.width, height,
                      layers<terms>(scratch, kept_rows + blurred % 2));
        }
        const int solved = blurred - 1;
        if (solved >= 0) {
            blur_across_and_solve(layers<terms>(scratch, kept_rows + solved % 2), lambda,
                                  before.width, row(flow.x, solved), row(flow.y, solved));
        }
    }
}

}  // namespace

extern const LucasKanadeKernels lucas_kanade_kernels{refine};

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
