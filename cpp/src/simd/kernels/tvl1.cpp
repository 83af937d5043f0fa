#include "simd/flow_kernels.hpp"
#include "simd/kernels/batch.hpp"
#include "simd/kernels/constancy.hpp"
#include "simd/kernels/flush.hpp"
#include "simd/kernels/tvl1_steps.hpp"

// The equations are in field/tvl1.hpp.
namespace gbhlfd::simd::GBHLFD_LEVEL {
namespace {

constexpr int depth = TvL1Kernels::depth;
constexpr int dual_depth = TvL1Kernels::dual_depth;

/// The layers of a residual.
enum Term { value, slope_x, slope_y, flatness };
/// The layers of the dual variables, which are stored times theta.
enum Dual { u_x, u_y, v_x, v_y };

void linearise(PlaneView before, PlaneView after, FlowView flow, PlaneView warped,
               PlaneView residual) {
    warped = warped_by_cubic(before, after, flow, warped);
    for (int y = 0; y < before.height; ++y) {
        const Layers out = layers<depth>(residual, y);
        for (int x = 0; x < before.width; x += lanes) {
            const auto [along_x, along_y, wanted] = constraint(before, warped, flow, x, y);
            store(out[value] + x, -wanted);
            store(out[slope_x] + x, along_x);
            store(out[slope_y] + x, along_y);
            store(out[flatness] + x,
                  1.F / (least_slope * least_slope + along_x * along_x + along_y * along_y));
        }
    }
}

/// Thresholds the residual along row y, and adds the divergence of the dual variables.
XSIMD_INLINE void update_flow(PlaneView residual, PlaneView dual, float reach, FlowView flow,
                              int y) {
    const Layers form = layers<depth>(residual, y);
    const Layers here = layers<dual_depth>(dual, y);
    const Layers above = layers<dual_depth>(dual, larger(y - 1, 0));
    const Floats has_above(y > 0 ? 1.F : 0.F);
    float* us = row(flow.x, y);
    float* vs = row(flow.y, y);
    for (int x = 0; x < flow.x.width; x += lanes) {
        const Floats u = load(us + x);
        const Floats v = load(vs + x);
        const Floats along_x = load(form[slope_x] + x);
        const Floats along_y = load(form[slope_y] + x);
        const Floats error = load(form[value] + x) + along_x * u + along_y * v;
        const Floats step =
            xsimd::min(xsimd::max(error * load(form[flatness] + x), Floats(-reach)), Floats(reach));
        const auto divergence = [&](int across, int down) {
            return (load(here[across] + x) - load(here[across] + x - 1)) +
                   (load(here[down] + x) - has_above * load(above[down] + x));
        };
        store(us + x, flushed(u - step * along_x + divergence(u_x, u_y), least_motion));
        store(vs + x, flushed(v - step * along_y + divergence(v_x, v_y), least_motion));
    }
}

/// The gradient of one component of the flow, and 1 + rate x its length.
struct Slope {
    Floats x;
    Floats y;
    Floats divisor;

    XSIMD_INLINE Slope(const float* const* rows, int at, Mask has_right, Floats rate)
        : x(xsimd::select(has_right, load(rows[0] + at + 1) - load(rows[0] + at), Floats(0.F))),
          y(load(rows[1] + at) - load(rows[0] + at)),
          divisor(xsimd::fma(rate, xsimd::sqrt(x * x + y * y), Floats(1.F))) {}
};

/// Chambolle's step along row y. Forward differences are zero across the border.
XSIMD_INLINE void update_dual(FlowView flow, TvL1Kernels::Steps steps, PlaneView dual, int y) {
    const Layers here = layers<dual_depth>(dual, y);
    const Floats tau(steps.tau);
    const Floats rate(steps.tau / steps.theta);
    const float* us[] = {row(flow.x, y), clamped_row(flow.x, y + 1)};
    const float* vs[] = {row(flow.y, y), clamped_row(flow.y, y + 1)};
    Floats to_right = static_cast<float>(flow.x.width - 1) - lane_numbers();
    for (int x = 0; x < flow.x.width; x += lanes, to_right -= Floats(lanes)) {
        const Mask has_right = to_right > Floats(0.F);
        const Slope of_u(us, x, has_right, rate);
        const Slope of_v(vs, x, has_right, rate);
        // Division is slow, and one serves both.
        const Floats inverse = 1.F / (of_u.divisor * of_v.divisor);
        const auto ascend = [&](const Slope& slope, Floats shrink, int across, int down) {
            store(here[across] + x, xsimd::fma(tau, slope.x, load(here[across] + x)) * shrink);
            store(here[down] + x, xsimd::fma(tau, slope.y, load(here[down] + x)) * shrink);
        };
        ascend(of_u, inverse * of_v.divisor, u_x, u_y);
        ascend(of_v, inverse * of_u.divisor, v_x, v_y);
    }
}

void minimise(PlaneView residual, TvL1Kernels::Steps steps, int iterations, PlaneView dual,
              FlowView flow) {
    alternate(
        flow.x.height, iterations,
        [&](int y) { update_flow(residual, dual, steps.lambda * steps.theta, flow, y); },
        [&](int y) { update_dual(flow, steps, dual, y); });
}

}  // namespace

extern const TvL1Kernels tvl1_kernels{linearise, minimise, median<Floats>};

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
