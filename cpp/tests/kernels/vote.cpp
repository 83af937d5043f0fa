#include <array>
#include <cstdint>

#include "kernels/harness.hpp"

namespace gbhlfd::test {
namespace {

using simd::bins;

constexpr float bound = 30;
constexpr float scale = 1 << 20;

/// They start anywhere in their range, so that adding to them wraps.
Aligned<std::uint32_t> random_sums(std::size_t count, Noise& noise) {
    Aligned<std::uint32_t> sums(count);
    std::generate(sums.begin(), sums.end(),
                  [&] { return noise.below(2) == 0 ? noise.word() : UINT32_MAX; });
    return sums;
}

struct RandomField {
    Plane x;
    Plane y;
    Plane t;
    Plane weights;

    RandomField(Size size, Noise& noise, float reach, bool is_weighted)
        : x(random_plane(size, noise, -32, 32)),
          y(random_plane(size, noise, std::min(reach, 0.F), std::max(reach, 0.F))),
          weights(is_weighted ? random_plane(size, noise, 0, 1) : Plane()) {}

    [[nodiscard]] simd::Ballot ballot() const { return {x, y, t, weights, bound, scale}; }

    /// A bin takes a triangle around its direction, which reaches to its two neighbours.
    [[nodiscard]] double vote(int column, int line, int bin) const {
        const double dx = x.row(line)[column];
        const double dy = y.row(line)[column];
        const double weight = weights.width() == 0 ? 1 : weights.row(line)[column];
        if (t.width() > 0) {
            const std::array<double, bins> components{dx, dy, t.row(line)[column]};
            return weight * components[bin];
        }
        const double eighths = std::atan2(dy, dx) / std::atan(1.0);
        return weight * std::min<double>(std::hypot(dx, dy), bound) *
               std::max(0.0, 1 - std::abs(std::remainder(eighths - bin, bins)));
    }
};

double unwrapped(std::uint32_t difference) {
    return static_cast<std::int32_t>(difference) / double{scale};
}

void check_integral(const Kernels& kernels, const RandomField& field, int grain, Noise& noise) {
    const Size cells{field.x.width() / grain, field.x.height() / grain};
    const int stride = (cells.width + 1) * bins;
    const auto earlier = random_sums(elements(cells.height + 1, stride), noise);
    auto later = earlier;
    auto above = random_sums(stride, noise);
    const std::uint32_t* source = grain == 2 ? later.data() : earlier.data();
    kernels.vote.integrate(field.ballot(), {source, later.data(), above.data(), stride, grain});
    each_pixel({cells.width, cells.height * bins}, [&](int x, int line) {
        const int y = line / bins;
        const int bin = line % bins;
        const auto added = [&](int column, int band) {
            const int at = band * stride + column * bins + bin;
            return later[at] - earlier[at];
        };
        double votes = 0;
        each_pixel({grain, grain}, [&](int right, int down) {
            votes += field.vote(x * grain + right, y * grain + down, bin);
        });
        check_near(unwrapped(added(x + 1, y + 1) - added(x, y + 1) - added(x + 1, y) + added(x, y)),
                   votes, 5e-5 * bound * grain);
    });
}

}  // namespace

TEST_CASE("vote splits each bounded length between two directions") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        for (const float reach : {32.F, -32.F, -1e12F}) {
            const RandomField field(size, noise, reach, reach < 0);
            const int stride = padded(size.width);
            const auto start = random_sums(elements(size.height, bins, stride), noise);
            auto sums = start;
            kernels.vote.vote(field.ballot(), {sums.data(), stride});
            each_pixel({size.width, size.height * bins}, [&](int x, int line) {
                const int at = line * stride + x;
                check_near(unwrapped(sums[at] - start[at]), field.vote(x, line / bins, line % bins),
                           5e-5 * bound);
            });
        }
    });
}

TEST_CASE("integrate adds the votes of each node while its sums wrap") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        for (const int grain : {1, 2, 4}) {
            check_integral(kernels, RandomField(size, noise, 32, false), grain, noise);
            check_integral(kernels, RandomField(size, noise, -32, true), grain, noise);
        }
        RandomField with_time(size, noise, -32, true);
        with_time.t = random_plane(size, noise, -255, 255);
        check_integral(kernels, with_time, 1, noise);
    });
}

TEST_CASE("add_node_totals is exact while its sums wrap") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const int count = padded(size.width);
        const auto plane = random_sums(elements(count + 1, bins), noise);
        const std::uint32_t* nodes = plane.data() + bins;
        auto totals = random_sums(count, noise);
        auto expected = totals;
        kernels.vote.add_node_totals(nodes, count, totals.data());
        each_pixel({count, bins},
                   [&](int node, int bin) { expected[node] += nodes[node * bins + bin]; });
        CHECK(totals == expected);
    });
}

TEST_CASE("drain converts the sums and clears them") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const Plane out({bins * padded(size.width), size.height});
        const auto start = random_sums(elements(out.width(), out.height()), noise);
        auto sums = start;
        kernels.vote.drain({sums.data(), padded(size.width)}, out);
        each_pixel(out.size(), [&](int x, int y) {
            check_near(out.row(y)[x], static_cast<std::int32_t>(start[y * out.width() + x]), 1e-7);
            check_near(sums[y * out.width() + x], 0, 0);
        });
    });
}

}  // namespace gbhlfd::test
