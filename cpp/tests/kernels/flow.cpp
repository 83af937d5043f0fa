#include <array>
#include <optional>
#include <vector>

#include "kernels/harness.hpp"

// The equations are those in the headers of cpp/src/field.
namespace gbhlfd::test {
namespace {

using Filter = std::vector<double>;
using Vector = std::array<double, 2>;

/// A whole filter from its half. An odd one (`sign` -1) has nothing in its middle.
Filter mirrored(const float* half, int radius, double sign = 1) {
    Filter filter;
    for (int offset = -radius; offset <= radius; ++offset) {
        filter.push_back(half[std::abs(offset)] * (offset < 0 ? sign : 1));
    }
    filter[radius] *= (1 + sign) / 2;
    return filter;
}

Equation filtered(Size size, const Equation& equation, const Filter& across, const Filter& down) {
    const Equation in = evaluated(size, equation);
    const int taps = static_cast<int>(across.size());
    return evaluated(size, [&](int x, int y) {
        double sum = 0;
        each_pixel({taps, taps}, [&](int right, int below) {
            sum += across[right] * down[below] * in(x + right - taps / 2, y + below - taps / 2);
        });
        return sum;
    });
}

double linear_weight(double distance) {
    return std::max(0.0, 1 - distance);
}

double cubic_weight(double distance) {
    constexpr double a = -0.75;
    return distance < 1 ? ((a + 2) * distance - (a + 3)) * distance * distance + 1
                        : a * (distance - 1) * (distance - 2) * (distance - 2);
}

/// A flow whose lanes disagree, which often leaves the picture, and once by very far.
struct RandomFlow {
    RandomFlow(Size size, Noise& noise)
        : x(random_plane(size, noise, -2, 3)), y(random_plane(size, noise, -3, 2)) {
        x.row(0)[size.width / 2] = 100;
    }

    [[nodiscard]] Vector at(int column, int row) const {
        return {x.row(row)[column], y.row(row)[column]};
    }

    /// The image at the displaced position, unless that is over half a pixel outside it.
    [[nodiscard]] std::optional<double> warp(const Equation& image, int column, int row,
                                             double (*weight)(double) = linear_weight) const {
        const Vector to{column + at(column, row)[0], row + at(column, row)[1]};
        const Vector kept{std::clamp(to[0], 0.0, x.width() - 1.0),
                          std::clamp(to[1], 0.0, x.height() - 1.0)};
        if (std::max(std::abs(to[0] - kept[0]), std::abs(to[1] - kept[1])) > 0.5) {
            return std::nullopt;
        }
        double sum = 0;
        each_pixel({4, 4}, [&](int right, int below) {
            const int source_x = static_cast<int>(kept[0]) + right - 1;
            const int source_y = static_cast<int>(kept[1]) + below - 1;
            sum += weight(std::abs(source_x - kept[0])) * weight(std::abs(source_y - kept[1])) *
                   image(source_x, source_y);
        });
        return sum;
    }

    Plane x;
    Plane y;
};

double divergence(const std::array<Equation, 2>& q, int x, int y) {
    return q[0](x, y) - (x > 0 ? q[0](x - 1, y) : 0) + q[1](x, y) - (y > 0 ? q[1](x, y - 1) : 0);
}

/// The symmetric matrix xx, xy, yy, and then the right-hand side.
using System = std::array<double, 5>;

/// Each pixel's system, summed over a window.
std::function<System(int, int)> windowed(Size size, const std::function<System(int, int)>& own,
                                         const Filter& window) {
    std::array<Equation, 5> sums;
    for (std::size_t term = 0; term < sums.size(); ++term) {
        sums[term] = filtered(size, [&](int x, int y) { return own(x, y)[term]; }, window, window);
    }
    return [sums](int x, int y) {
        return System{sums[0](x, y), sums[1](x, y), sums[2](x, y), sums[3](x, y), sums[4](x, y)};
    };
}

Vector solved(const System& system, double damping) {
    const auto [xx, xy, yy, right_x, right_y] = system;
    const double determinant = xx * yy - xy * xy + damping;
    return {(yy * right_x - xy * right_y) / determinant,
            (xx * right_y - xy * right_x) / determinant};
}

double certainty(int position, int extent) {
    constexpr std::array by_margin{0.14, 0.14, 0.4472, 0.4472, 0.4472, 1.0};
    return by_margin[std::min({position, extent - 1 - position, 5})];
}

/// The gradient of the mean of two frames.
Vector mean_slopes(const Equation& first, const Equation& second, int x, int y) {
    const auto mean = [&](int column, int row) {
        return (first(column, row) + second(column, row)) / 2;
    };
    return {(mean(x + 1, y) - mean(x - 1, y)) / 2, (mean(x, y + 1) - mean(x, y - 1)) / 2};
}

}  // namespace

TEST_CASE("Farneback's expansion is five separable filters") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        using Table = simd::FarnebackKernels;
        Table::Fit fit{};
        for (float* half : {fit.mean, fit.slope, fit.curvature}) {
            std::generate_n(half, Table::fit_radius + 1,
                            [&] { return noise.between(-0.1F, 0.1F); });
        }
        const Plane image = random_plane(size, noise, 0, 255);
        const Plane out({size.width, Table::depth * size.height});
        kernels.flow.farneback.expand(image, fit, Plane({size.width, Table::scratch_rows}), out);

        const Filter mean = mirrored(fit.mean, Table::fit_radius);
        const Filter slope = mirrored(fit.slope, Table::fit_radius, -1);
        const Filter curvature = mirrored(fit.curvature, Table::fit_radius);
        const auto check = [&](int layer, const Filter& across, const Filter& down, double gain) {
            const auto in = [&](int x, int y) { return gain * image.row(y)[x]; };
            check_pixels(size, layer_of(out, layer, Table::depth), filtered(size, in, across, down),
                         2e-4);
        };
        check(0, slope, mean, 1);
        check(1, mean, slope, 1);
        check(2, curvature, mean, 1);
        check(3, mean, curvature, 1);
        check(4, slope, slope, 0.5);
    });
}

TEST_CASE("Farneback's step solves the windowed normal equations") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        using Table = simd::FarnebackKernels;
        const Plane before = random_plane({size.width, Table::depth * size.height}, noise, -30, 30);
        const Plane after = random_plane(before.size(), noise, -30, 30);
        const auto window = noise.values(Table::window_radius + 1, 0, 0.2F);
        const RandomFlow flow(size, noise);
        const auto own = [&](int x, int y) {
            const double half = certainty(x, size.width) * certainty(y, size.height) / 2;
            const auto joined = [&](int layer, double sign) {
                const double first = layer_of(before, layer, Table::depth)(x, y);
                return half *
                       (first +
                        sign *
                            flow.warp(layer_of(after, layer, Table::depth), x, y).value_or(first));
            };
            const double xx = joined(2, 1);
            const double yy = joined(3, 1);
            const double xy = joined(4, 1);
            const auto [u, v] = flow.at(x, y);
            const double change_x = joined(0, -1) + xx * u + xy * v;
            const double change_y = joined(1, -1) + xy * u + yy * v;
            return System{xx * xx + xy * xy, (xx + yy) * xy, yy * yy + xy * xy,
                          xx * change_x + xy * change_y, xy * change_x + yy * change_y};
        };
        const auto sums = windowed(size, own, mirrored(window.data(), Table::window_radius));

        kernels.flow.farneback.refine(before, after, window.data(),
                                      Plane({size.width, Table::scratch_rows}), {flow.x, flow.y});
        each_pixel(size, [&](int x, int y) {
            const auto [u, v] = solved(sums(x, y), 1e-3);
            check_near(flow.at(x, y)[0], std::clamp<double>(u, -size.width, size.width), 1e-3);
            check_near(flow.at(x, y)[1], std::clamp<double>(v, -size.height, size.height), 1e-3);
        });
    });
}

TEST_CASE("Lucas and Kanade's step solves the damped normal equations") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        using Table = simd::LucasKanadeKernels;
        constexpr float lambda = 20;
        const Plane before = random_plane(size, noise, 0, 255);
        const Plane after = random_plane(size, noise, 0, 255);
        const RandomFlow start(size, noise);
        const Equation first = layer_of(before);
        const Equation second = evaluated(size, [&](int x, int y) {
            return start.warp(layer_of(after), x, y).value_or(first(x, y));
        });
        const auto own = [&](int x, int y) {
            const auto [gx, gy] = mean_slopes(first, second, x, y);
            const double wanted =
                gx * start.at(x, y)[0] + gy * start.at(x, y)[1] - (second(x, y) - first(x, y));
            return System{gx * gx, gx * gy, gy * gy, gx * wanted, gy * wanted};
        };
        constexpr std::array gaussian{0.308687F, 0.229628F, 0.094527F, 0.021534F};
        const auto sums = windowed(size, own, mirrored(gaussian.data(), Table::window_radius));

        const RandomFlow flow = start;  // NOLINT(*-unnecessary-copy-*): the kernel writes to it.
        kernels.flow.lucas_kanade.refine(before, after, lambda, Plane(size),
                                         Plane({size.width, Table::scratch_rows}),
                                         {flow.x, flow.y});
        each_pixel(size, [&](int x, int y) {
            const auto [xx, xy, yy, right_x, right_y] = sums(x, y);
            const auto [u, v] = start.at(x, y);
            const Vector next = solved(
                {xx + lambda, xy, yy + lambda, right_x + lambda * u, right_y + lambda * v}, 0);
            check_near(flow.at(x, y)[0], next[0], 1e-3);
            check_near(flow.at(x, y)[1], next[1], 1e-3);
        });
    });
}

TEST_CASE("Horn and Schunck's flow is Jacobi's iteration from zero") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        using Table = simd::HornSchunckKernels;
        constexpr float smoothness = 100;
        const Plane before = random_plane(size, noise, 0, 255);
        const Plane after = random_plane(size, noise, 0, 255);
        const auto derivative = [&](int axis) {
            return evaluated(size, [&](int x, int y) {
                double sum = 0;
                for (int corner = 0; corner < 8; ++corner) {
                    const std::array step{corner % 2, corner / 2 % 2, corner / 4};
                    sum += (2 * step[axis] - 1) *
                           layer_of(step[2] == 0 ? before : after)(x + step[0], y + step[1]);
                }
                return sum / 4;
            });
        };
        const std::array slopes{derivative(0), derivative(1), derivative(2)};
        const Equation zero = [](int /*x*/, int /*y*/) { return 0; };
        std::array flow{zero, zero};
        for (int iteration = 0; iteration < Table::iterations; ++iteration) {
            const auto next = [&](int axis) {
                return evaluated(size, [&](int x, int y) {
                    const auto mean = [&](const Equation& in) {
                        return (in(x - 1, y) + in(x + 1, y) + in(x, y - 1) + in(x, y + 1)) / 4;
                    };
                    const double gx = slopes[0](x, y);
                    const double gy = slopes[1](x, y);
                    const double error = gx * mean(flow[0]) + gy * mean(flow[1]) + slopes[2](x, y);
                    return mean(flow[axis]) -
                           slopes[axis](x, y) * error / (smoothness + gx * gx + gy * gy);
                });
            };
            flow = {next(0), next(1)};
        }
        const RandomFlow out(size, noise);
        kernels.flow.horn_schunck.solve(before, after, smoothness,
                                        Plane({size.width, Table::scratch_rows}), {out.x, out.y});
        check_plane(out.x, flow[0], 1e-4);
        check_plane(out.y, flow[1], 1e-4);
    });
}

TEST_CASE("TV-L1 linearises the residual around the flow") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        constexpr int depth = simd::TvL1Kernels::depth;
        const Plane before = random_plane(size, noise, 0, 255);
        const Plane after = random_plane(size, noise, 0, 255);
        const RandomFlow flow(size, noise);
        const Equation first = layer_of(before);
        const Equation second = evaluated(size, [&](int x, int y) {
            return flow.warp(layer_of(after), x, y, cubic_weight).value_or(first(x, y));
        });
        const Plane residual({size.width, depth * size.height});
        kernels.flow.tvl1.linearise(before, after, {flow.x, flow.y}, Plane(size), residual);
        each_pixel(size, [&](int x, int y) {
            const auto [gx, gy] = mean_slopes(first, second, x, y);
            const auto [u, v] = flow.at(x, y);
            check_near(residual.row(depth * y)[x], second(x, y) - first(x, y) - gx * u - gy * v,
                       2e-3);
            check_near(residual.row(depth * y + 1)[x], gx, 2e-3);
            check_near(residual.row(depth * y + 2)[x], gy, 2e-3);
            const double slope =
                std::hypot(residual.row(depth * y + 1)[x], residual.row(depth * y + 2)[x]);
            check_near(residual.row(depth * y + 3)[x], 1 / (1e-6 + slope * slope), 1e-5);
        });
    });
}

TEST_CASE("TV-L1 alternates thresholding and Chambolle's step") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        using Table = simd::TvL1Kernels;
        constexpr int iterations = 4;
        const Table::Steps steps{0.15F, 0.3F, 0.25F};
        Plane residual = random_plane({size.width, Table::depth * size.height}, noise, -60, 50);
        const std::array form{layer_of(residual, 0, Table::depth),
                              layer_of(residual, 1, Table::depth),
                              layer_of(residual, 2, Table::depth)};
        each_pixel(size, [&](int x, int y) {
            residual.row(Table::depth * y + 3)[x] =
                static_cast<float>(std::pow(std::hypot(form[1](x, y), form[2](x, y)), -2));
        });
        const RandomFlow out(size, noise);
        std::array flow{evaluated(size, layer_of(out.x)), evaluated(size, layer_of(out.y))};
        const Equation zero = [](int /*x*/, int /*y*/) { return 0; };
        // Indexed by the component of the flow, and then by the axis.
        std::array dual{std::array{zero, zero}, std::array{zero, zero}};

        const auto next_flow = [&](int component) {
            return evaluated(size, [&](int x, int y) {
                const double error =
                    form[0](x, y) + form[1](x, y) * flow[0](x, y) + form[2](x, y) * flow[1](x, y);
                const double reach = steps.lambda * steps.theta;
                const double step = std::clamp(
                    error / std::pow(std::hypot(form[1](x, y), form[2](x, y)), 2), -reach, reach);
                return flow[component](x, y) - form[1 + component](x, y) * step +
                       steps.theta * divergence(dual[component], x, y);
            });
        };
        const auto next_dual = [&](int component, int axis) {
            return evaluated(size, [&](int x, int y) {
                const Equation& d = flow[component];
                const Vector slope{d(x + 1, y) - d(x, y), d(x, y + 1) - d(x, y)};
                const double rate = steps.tau / steps.theta;
                return (dual[component][axis](x, y) + rate * slope[axis]) /
                       (1 + rate * std::hypot(slope[0], slope[1]));
            });
        };
        for (int iteration = 0; iteration < iterations; ++iteration) {
            flow = {next_flow(0), next_flow(1)};
            dual = {{{next_dual(0, 0), next_dual(0, 1)}, {next_dual(1, 0), next_dual(1, 1)}}};
        }
        kernels.flow.tvl1.minimise(residual, steps, iterations,
                                   Plane({size.width, Table::dual_depth * size.height}),
                                   {out.x, out.y});
        check_plane(out.x, flow[0], 1e-4);
        check_plane(out.y, flow[1], 1e-4);
    });
}

TEST_CASE("TV-L1 in integers follows its equations to a few steps") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        using Table = simd::IntegerTvL1Kernels;
        constexpr int iterations = 4;
        constexpr float lambda = 0.15F;
        constexpr float theta = 0.3F;
        const Plane before = random_plane(size, noise, 0, 255);
        const Plane after = random_plane(size, noise, 0, 255);
        RandomFlow out(size, noise);
        out.x.row(0)[size.width / 2] = 20;
        const Equation first = layer_of(before);
        const Equation second = evaluated(size, [&](int x, int y) {
            return out.warp(layer_of(after), x, y, cubic_weight).value_or(first(x, y));
        });
        const std::array start{evaluated(size, layer_of(out.x)), evaluated(size, layer_of(out.y))};
        std::array flow = start;
        const Equation zero = [](int /*x*/, int /*y*/) { return 0; };
        std::array dual{std::array{zero, zero}, std::array{zero, zero}};

        const auto next_flow = [&](int component) {
            return evaluated(size, [&](int x, int y) {
                const auto g = mean_slopes(first, second, x, y);
                const double error = second(x, y) - first(x, y) +
                                     g[0] * (flow[0](x, y) - start[0](x, y)) +
                                     g[1] * (flow[1](x, y) - start[1](x, y));
                const double reach = lambda * theta;
                const double step =
                    std::clamp(error / (g[0] * g[0] + g[1] * g[1] + 1e-6), -reach, reach);
                return flow[component](x, y) - g[component] * step +
                       theta * divergence(dual[component], x, y);
            });
        };
        const auto next_dual = [&](int component, int axis) {
            return evaluated(size, [&](int x, int y) {
                const Equation& d = flow[component];
                const Vector q{dual[component][0](x, y) + (d(x + 1, y) - d(x, y)) / (4 * theta),
                               dual[component][1](x, y) + (d(x, y + 1) - d(x, y)) / (4 * theta)};
                constexpr double damping = 15.0 / 16;
                const double lead = damping * (std::abs(q[axis]) - std::abs(q[1 - axis]));
                const double bound = std::clamp((std::sqrt(2) + lead) / 2, std::sqrt(2) - 1, 1.0);
                return std::clamp(damping * q[axis], -bound, bound);
            });
        };
        for (int iteration = 0; iteration < iterations; ++iteration) {
            flow = {next_flow(0), next_flow(1)};
            dual = {{{next_dual(0, 0), next_dual(0, 1)}, {next_dual(1, 0), next_dual(1, 1)}}};
        }
        const Table& integers = kernels.flow.integer_tvl1;
        const Plane residual({size.width, Table::depth * size.height});
        const Plane pairs(size);
        integers.linearise(before, after, {out.x, out.y}, lambda * theta, Plane(size), residual,
                           pairs);
        integers.minimise(residual, theta, iterations,
                          Plane({size.width, Table::dual_depth * size.height}), pairs);
        integers.unpair(pairs, {out.x, out.y});
        check_plane(out.x, flow[0], 5.0 / Table::per_pixel);
        check_plane(out.y, flow[1], 5.0 / Table::per_pixel);
    });
}

TEST_CASE("median takes the middle of nine") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const Plane plane = random_plane(size, noise, -1e30F, 1e30F);
        const Equation in = evaluated(size, layer_of(plane));
        kernels.flow.tvl1.median(plane, Plane({size.width, simd::TvL1Kernels::scratch_rows}));
        check_plane(
            plane,
            [&](int x, int y) {
                std::vector<double> nine;
                each_pixel({3, 3}, [&](int right, int below) {
                    nine.push_back(in(x + right - 1, y + below - 1));
                });
                std::sort(nine.begin(), nine.end());
                return nine[4];
            },
            0);
    });
}

}  // namespace gbhlfd::test
