#include <array>
#include <complex>
#include <vector>

#include "kernels/harness.hpp"

namespace gbhlfd::test {

TEST_CASE("filters multiply by a banded matrix and transpose") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        constexpr int count = 3;
        const int inputs = size.height + count;
        std::vector<int> first(size.width);
        std::generate(first.begin(), first.end(), [&] { return noise.below(size.height + 1); });
        const auto weights = noise.values(elements(size.width, count), -1, 1);
        const simd::TapsView taps{first.data(), weights.data(), count, size.width};
        const auto check = [&](const Plane& out, const Equation& in) {
            check_plane(
                out,
                [&](int output, int column) {
                    double sum = 0;
                    for (int tap = 0; tap < count; ++tap) {
                        sum += weights[output * count + tap] * in(column, first[output] + tap);
                    }
                    return sum;
                },
                1e-4);
        };

        const Plane floats = random_plane({size.width + 2, inputs}, noise, 0, 255);
        Plane out({size.width, floats.width()});
        kernels.image.filter_floats(floats.row(0), floats.stride(), taps, out);
        check(out, layer_of(floats));

        const int columns = simd::filter_span + size.width - 1;
        std::vector<std::uint8_t> bytes(elements(columns, inputs));
        std::generate(bytes.begin(), bytes.end(),
                      [&] { return static_cast<std::uint8_t>(noise.word()); });
        out = Plane({size.width, columns});
        kernels.image.filter_bytes(bytes.data(), columns, taps, out);
        check(out, [&](int x, int y) { return bytes[y * columns + x]; });
    });
}

TEST_CASE("long runs of equal weights do not overflow") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const int count = 10 * size.width;
        std::vector<float> weights(count, 0.5F);
        weights[count / 10] = 0.25F;
        const int first = 0;
        std::vector<std::uint8_t> bytes(elements(simd::filter_span, count));
        std::generate(bytes.begin(), bytes.end(),
                      [&] { return static_cast<std::uint8_t>(255 - noise.below(4)); });
        const Plane out({1, simd::filter_span});
        kernels.image.filter_bytes(bytes.data(), simd::filter_span,
                                   {&first, weights.data(), count, 1}, out);
        const auto expected = [&](int /*output*/, int column) {
            double sum = 0;
            for (int tap = 0; tap < count; ++tap) {
                sum += weights[tap] * static_cast<float>(bytes[tap * simd::filter_span + column]);
            }
            return sum;
        };
        check_plane(out, expected, 1e-6);
    });
}

TEST_CASE("mix is a clamped sum of one to three planes") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const std::array planes{random_plane(size, noise, 0, 255),
                                random_plane(size, noise, -255, 0),
                                random_plane(size, noise, -1e30F, 1e30F)};
        const std::array<simd::PlaneView, 3> views{planes[0], planes[1], planes[2]};
        const std::array gains{1.5F, 0.75F, 1e-28F};
        for (int count = 1; count <= 3; ++count) {
            const Plane out(size);
            kernels.image.mix(views.data(), gains.data(), count, 16, 0, 255, out);
            check_plane(
                out,
                [&](int x, int y) {
                    double sum = 16;
                    for (int term = 0; term < count; ++term) {
                        sum += gains[term] * layer_of(planes[term])(x, y);
                    }
                    return std::clamp(sum, 0.0, 255.0);
                },
                1e-4);
        }
    });
}

TEST_CASE("brightest rounds the largest colour") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const Plane red = random_plane(size, noise, 0, 255);
        const Plane green = random_plane(size, noise, 0, 255);
        const Plane blue = random_plane(size, noise, 0, 255);
        const Plane out(size);
        kernels.image.brightest(red, green, blue, out);
        check_plane(
            out,
            [&](int x, int y) {
                return std::nearbyint(std::max({red.row(y)[x], green.row(y)[x], blue.row(y)[x]}));
            },
            0);
    });
}

TEST_CASE("gradient is the central difference") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const Plane image = random_plane(size, noise, -255, 255);
        const Plane along_x(size);
        const Plane along_y(size);
        kernels.image.gradient(image, along_x, along_y);
        const auto in = layer_of(image);
        check_plane(along_x, [&](int x, int y) { return in(x + 1, y) - in(x - 1, y); }, 1e-6);
        check_plane(along_y, [&](int x, int y) { return in(x, y + 1) - in(x, y - 1); }, 1e-6);
    });
}

TEST_CASE("outline doubles the angle, and scales the length's root by the speed") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const Plane along_x = random_plane(size, noise, -4, 4);
        const Plane along_y = random_plane(size, noise, -4, 4);
        const auto vector = [&](int x, int y) {
            return std::complex<double>(along_x.row(y)[x], along_y.row(y)[x]);
        };
        const Plane speed(size);
        kernels.image.lengths(along_x, along_y, speed);
        check_plane(speed, [&](int x, int y) { return std::abs(vector(x, y)); }, 1e-5);

        const Plane out_x = along_x;  // NOLINT(*-unnecessary-copy-initialization)
        const Plane out_y = along_y;  // NOLINT(*-unnecessary-copy-initialization)
        kernels.image.outline(speed, out_x, out_y);
        const auto expected = [&](int x, int y) {
            return std::polar(std::pow(std::abs(vector(x, y)), 1.5), 2 * std::arg(vector(x, y)));
        };
        check_plane(out_x, [&](int x, int y) { return expected(x, y).real(); }, 1e-4);
        check_plane(out_y, [&](int x, int y) { return expected(x, y).imag(); }, 1e-4);
    });
}

TEST_CASE("count_changes leaves out the padding") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const Plane first = random_plane(size, noise, 0, 16);
        const Plane second = random_plane(size, noise, 8, 24);
        int count = 0;
        each_pixel(size, [&](int x, int y) {
            count += std::abs(first.row(y)[x] - second.row(y)[x]) > 8 ? 1 : 0;
        });
        CHECK(kernels.image.count_changes(first, second, 8) == count);
    });
}

}  // namespace gbhlfd::test
