#include <array>
#include <cstdint>
#include <vector>

#include "kernels/harness.hpp"
#include "pool/cell_axes.hpp"

namespace gbhlfd::test {
namespace {

using simd::bins;

/// Integral planes of random words, of which any box's sum wraps.
class RandomPlanes {
  public:
    static constexpr int nodes = 26;
    static constexpr std::ptrdiff_t row_stride = std::ptrdiff_t{nodes} * bins;

    explicit RandomPlanes(Noise& noise) : words_(elements(nodes, nodes, row_stride)) {
        std::generate(words_.begin(), words_.end(), [&] { return noise.word(); });
    }

    [[nodiscard]] const std::uint32_t* plane(int t) const {
        return &words_[elements(t, nodes, row_stride)];
    }

    using Span = std::array<int, 2>;
    [[nodiscard]] float box(Span x, Span y, Span t, int bin) const {
        std::uint32_t sum = 0;
        for (int corner = 0; corner < 8; ++corner) {
            const int right = corner % 2;
            const int below = corner / 2 % 2;
            const int later = corner / 4;
            const std::uint32_t value =
                plane(t[later])[elements(y[below] * nodes + x[right], bins) + bin];
            sum += (right + below + later) % 2 == 1 ? value : 0 - value;
        }
        return static_cast<float>(static_cast<std::int32_t>(sum));
    }

  private:
    std::vector<std::uint32_t> words_;
};

void check_cells(const Kernels& kernels, const RandomPlanes& planes, const simd::CellAxis& x,
                 const simd::CellAxis& y, const simd::CellAxis& t) {
    std::vector<const std::uint32_t*> origins(t.edge_count);
    std::transform(t.edges, t.edges + t.edge_count, origins.begin(),
                   [&](int edge) { return planes.plane(edge); });
    std::vector<float> out(elements(x.cell_count, y.cell_count, t.cell_count, bins));
    kernels.pool.pool_cells(origins.data(), RandomPlanes::row_stride, x, y, t, out.data());
    const auto span = [](const simd::CellAxis& axis, int cell) {
        return RandomPlanes::Span{axis.edges[axis.low[cell]], axis.edges[axis.high[cell]]};
    };
    each_pixel({x.cell_count, y.cell_count}, [&](int across, int down) {
        each_pixel({t.cell_count, bins}, [&](int later, int bin) {
            check_near(out[x.place[across] + y.place[down] + t.place[later] + bin],
                       planes.box(span(x, across), span(y, down), span(t, later), bin), 0);
        });
    });
}

}  // namespace

TEST_CASE("pool_grid combines eight corners") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const RandomPlanes planes(noise);
        const std::array origins{planes.plane(0), planes.plane(2), planes.plane(4),
                                 planes.plane(6)};
        const int width = 1 + size.width % 6;
        const int height = 1 + size.height % 6;
        for (int cells = 1; cells <= 4; ++cells) {
            std::vector<float> out(elements(3, cells, cells, bins));
            kernels.pool.pool_grid(
                origins.data(),
                {cells, 3, std::ptrdiff_t{width} * bins, height * RandomPlanes::row_stride},
                out.data());
            each_pixel({cells, cells}, [&](int x, int y) {
                each_pixel({3, bins}, [&](int t, int bin) {
                    check_near(out[((t * cells + y) * cells + x) * bins + bin],
                               planes.box({x * width, (x + 1) * width},
                                          {y * height, (y + 1) * height}, {2 * t, 2 * t + 2}, bin),
                               0);
                });
            });
        }
    });
}

TEST_CASE("pool_cells combines eight corners") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const RandomPlanes planes(noise);
        const int extent = size.height + 2;
        for (int level = 0; level < 3; ++level) {
            check_cells(kernels, planes, part_axis(extent, level, bins),
                        part_axis(extent, level, 2 * bins), part_axis(extent - 1, level, 4 * bins));
        }
    });
}

TEST_CASE("vote_dodecahedron projects on the faces and keeps the length") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const double golden = (1 + std::sqrt(5.0)) / 2;
        const double unit = std::hypot(1, golden);
        for (const float reach : {0.F, static_cast<float>(size.width), 2e9F}) {
            const auto gradient = noise.values(3, -reach, reach);
            const double length = std::hypot(gradient[0], gradient[1], gradient[2]);
            std::array<double, simd::dodecahedron_faces> votes{};
            double squares = 0;
            for (int face = 0; face < simd::dodecahedron_faces; ++face) {
                const int short_axis = (4 - face / 4) % 3;
                const double projection =
                    (face % 4 < 2 ? 1.0 : -1.0) * gradient[short_axis] +
                    (face % 2 == 0 ? golden : -golden) * gradient[(short_axis + 1) % 3];
                votes[face] = std::max(0.0, projection / unit - length / std::sqrt(5.0));
                squares += votes[face] * votes[face];
            }
            std::array<float, simd::dodecahedron_faces> histogram{};
            histogram.fill(1);
            const float gain = 1 / (reach + 1);
            kernels.pool.vote_dodecahedron(gradient.data(), gain, histogram.data());
            for (int face = 0; face < simd::dodecahedron_faces; ++face) {
                const double vote =
                    length == 0 ? 0 : gain * length * votes[face] / std::sqrt(squares);
                check_near(histogram[face], 1 + vote, 1e-4);
            }
        }
    });
}

TEST_CASE("l2_normalise and root_sift leave zeros alone") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const int count = size.width * bins;
        for (const float most : {0.F, 1.F, 0x1p31F}) {
            const auto values = noise.values(count, 0, most);
            double sum = 0;
            double squares = 0;
            for (const double value : values) {
                sum += value;
                squares += value * value;
            }
            auto unit = values;
            auto rooted = values;
            check_near(kernels.pool.l2_normalise(unit.data(), count), std::sqrt(squares), 1e-5);
            check_near(kernels.pool.root_sift(rooted.data(), count), sum, 1e-5);
            for (int index = 0; index < count; ++index) {
                check_near(unit[index], most == 0 ? 0 : values[index] / std::sqrt(squares), 1e-6);
                check_near(rooted[index], most == 0 ? 0 : std::sqrt(values[index] / sum), 1e-6);
            }
        }
    });
}

}  // namespace gbhlfd::test
