#pragma once

#include "simd/views.hpp"

// A stack is a plane that holds several values per pixel: each row of the picture becomes `depth`
// consecutive rows, one per layer. Scratch planes are at least as wide as the flow.
namespace gbhlfd::simd {

/// Displacements in pixels.
struct FlowView {
    PlaneView x;
    PlaneView y;
};

struct FarnebackKernels {
    /// The coefficients of x, y, x^2, y^2 and xy.
    static constexpr int depth = 5;
    static constexpr int fit_radius = 7;
    static constexpr int window_radius = 5;
    static constexpr int scratch_rows = depth * (2 * window_radius + 3);

    /// Filters along one axis, from the centre outwards, that give a parabola's coefficients.
    struct Fit {
        float mean[fit_radius + 1];
        float slope[fit_radius + 1];
        float curvature[fit_radius + 1];
    };

    /// Writes the stack of polynomials that fit the image around each pixel.
    void (*expand)(PlaneView image, const Fit& fit, PlaneView scratch, PlaneView polynomials);
    /// One iteration, in place. `window` has weights from the centre outwards.
    void (*refine)(PlaneView before, PlaneView after, const float* window, PlaneView scratch,
                   FlowView flow);
};

struct TvL1Kernels {
    /// The residual's offset, and its slopes along x and y, and one over their squared length.
    static constexpr int depth = 4;
    /// The dual variables: one vector for each component of the flow.
    static constexpr int dual_depth = 4;
    static constexpr int scratch_rows = 4;

    struct Steps {
        float lambda;
        float theta;
        float tau;
    };

    /// Writes the stack of the residual's linear form around `flow`. Writes into the margins of
    /// `before` and `after`.
    void (*linearise)(PlaneView before, PlaneView after, FlowView flow, PlaneView warped,
                      PlaneView residual);
    /// Iterates in place. `dual` starts at zero, its left margin included.
    void (*minimise)(PlaneView residual, Steps steps, int iterations, PlaneView dual,
                     FlowView flow);
    /// The 3x3 median in place, with a replicated border.
    void (*median)(PlaneView values, PlaneView scratch);
};

/// Each value of `pairs`, `residual` and `dual` holds the bits of two 16-bit integers.
struct IntegerTvL1Kernels {
    /// The unit normal of the constraint, the distance along it, and the longest step.
    static constexpr int depth = 3;
    /// The dual variables of the differences along x and along y.
    static constexpr int dual_depth = 2;
    /// Integer steps in a pixel, so flows reach 64 pixels.
    static constexpr int per_pixel = 512;

    /// As for floats, and writes `flow` as `pairs`.
    void (*linearise)(PlaneView before, PlaneView after, FlowView flow, float lambda_theta,
                      PlaneView warped, PlaneView residual, PlaneView pairs);
    /// As for floats, with tau = 1/4.
    void (*minimise)(PlaneView residual, float theta, int iterations, PlaneView dual,
                     PlaneView pairs);
    void (*median)(PlaneView pairs, PlaneView scratch);
    void (*unpair)(PlaneView pairs, FlowView flow);
};

struct HornSchunckKernels {
    static constexpr int iterations = 10;
    /// Three layers of each row in progress, and three rows of each iteration's two components.
    static constexpr int scratch_rows = 3 * iterations + 3 * 2 * iterations;

    /// Writes into the right margins of `before` and `after`.
    void (*solve)(PlaneView before, PlaneView after, float smoothness, PlaneView scratch,
                  FlowView flow);
};

struct LucasKanadeKernels {
    /// The three of the symmetric matrix, and the two of the right-hand side.
    static constexpr int terms = 5;
    static constexpr int window_radius = 3;
    static constexpr int kept_rows = 2 * window_radius + 2;
    /// The rows in the window, and two that are blurred downwards.
    static constexpr int scratch_rows = terms * (kept_rows + 2);

    /// One step, in place. Writes into the margins of `before`.
    void (*refine)(PlaneView before, PlaneView after, float lambda, PlaneView warped,
                   PlaneView scratch, FlowView flow);
};

struct FlowKernels {
    const FarnebackKernels& farneback;
    const TvL1Kernels& tvl1;
    const IntegerTvL1Kernels& integer_tvl1;
    const HornSchunckKernels& horn_schunck;
    const LucasKanadeKernels& lucas_kanade;
};

}  // namespace gbhlfd::simd
