#include <array>
#include <vector>

#include "kernels/harness.hpp"

namespace gbhlfd::test {

TEST_CASE("project and distances run over panels") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const int inputs = size.width / 2 + 1;
        const int columns = padded(size.width);
        const auto x = noise.values(elements(size.height, inputs), -2, 2);
        const auto matrix = noise.values(elements(inputs, columns), -1, 1);
        const auto shift = noise.values(matrix.size(), -1, 1);
        const auto bias = noise.values(columns, -1, 1);
        const simd::RowsView rows{x.data(), inputs, size.height};
        const simd::PanelsView panels{matrix.data(), inputs, columns / simd::widest};
        Aligned<float> products(elements(size.height, columns));
        Aligned<float> distances(products.size());
        kernels.encode.project(rows, panels, bias.data(), products.data());
        kernels.encode.distances(rows, panels, shift.data(), bias.data(),
                                 {distances.data(), columns});
        each_pixel({columns, size.height}, [&](int column, int row) {
            double product = bias[column];
            double distance = bias[column];
            for (int input = 0; input < inputs; ++input) {
                const int at =
                    (column / simd::widest * inputs + input) * simd::widest + column % simd::widest;
                const double term = double{x[row * inputs + input]} * matrix[at];
                product += term;
                distance += std::pow(term + shift[at], 2);
            }
            check_near(products[row * columns + column], product, 1e-5);
            check_near(distances[row * columns + column], distance, 1e-5);
        });
    });
}

TEST_CASE("extend_to_twins adds a product over some axes to the first half") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const std::array axes{4, 0, 3};
        constexpr int inputs = 5;
        const int half = padded(size.width);
        const auto x = noise.values(elements(size.height, inputs), -2, 2);
        const auto matrix = noise.values(elements(axes.size(), half), -1, 1);
        const auto given = noise.values(elements(size.height, 2, half), 0, 9);
        auto table = given;
        kernels.encode.extend_to_twins({x.data(), inputs, size.height}, axes.data(),
                                       {matrix.data(), 3, half / simd::widest},
                                       {table.data(), std::ptrdiff_t{2} * half});
        each_pixel({half, size.height}, [&](int column, int row) {
            const int at = 2 * half * row + column;
            double twin = given[at];
            for (int index = 0; index < 3; ++index) {
                twin += x[row * inputs + axes[index]] *
                        matrix[(column / simd::widest * 3 + index) * simd::widest +
                               column % simd::widest];
            }
            check_near(table[at], given[at], 0);
            check_near(table[at + half], twin, 1e-5);
        });
    });
}

TEST_CASE("soft_assign keeps the tempered posteriors above a floor") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        constexpr float floor = 1e-3F;
        const int words = padded(size.width);
        const float temperature = size.height % 2 == 0 ? 1 : 2.5F;
        for (const float farthest : {0.F, 20.F, 1e36F}) {
            const auto distances = noise.values(elements(size.height, words), 0, farthest);
            auto scratch = distances;
            std::vector<simd::Assignment> kept(distances.size());
            double log_likelihood = 0;
            kept.resize(kernels.encode.soft_assign(scratch.data(), size.height, words,
                                                   {temperature, floor}, kept.data(),
                                                   &log_likelihood));
            std::vector<double> posteriors(distances.size());
            for (const simd::Assignment& assignment : kept) {
                posteriors[assignment.row * words + assignment.word] += assignment.posterior;
            }
            double expected_likelihood = 0;
            for (std::size_t start = 0; start < distances.size(); start += words) {
                const float* row = &distances[start];
                const double nearest = *std::min_element(row, row + words);
                const auto density = [&](int word) {
                    return std::exp((nearest - row[word]) / (2 * temperature));
                };
                double total = 0;
                for (int word = 0; word < words; ++word) {
                    total += density(word);
                }
                expected_likelihood += std::log(total) - nearest / (2 * temperature);
                for (int word = 0; word < words; ++word) {
                    const double posterior = density(word) / total;
                    check_near(posteriors[start + word], posterior < floor ? 0 : posterior, 1e-5);
                }
            }
            check_near(log_likelihood, expected_likelihood, 1e-4);
        }
    });
}

TEST_CASE("hard_assign takes the first of the nearest words") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const int words = padded(size.width);
        Aligned<float> distances(elements(size.height, words));
        std::generate(distances.begin(), distances.end(),
                      [&] { return static_cast<float>(noise.below(words)); });
        std::vector<simd::Assignment> nearest(size.height);
        kernels.encode.hard_assign(distances.data(), size.height, words, nearest.data());
        for (int index = 0; index < size.height; ++index) {
            const float* row = &distances[elements(index, words)];
            CHECK(nearest[index].row == index);
            CHECK(nearest[index].word == std::min_element(row, row + words) - row);
            CHECK(nearest[index].posterior == 1);
        }
    });
}

TEST_CASE("accumulate sums the moments of each word") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        constexpr int words = 3;
        const int stride = padded(size.width);
        const auto x = noise.values(elements(size.height, stride), -2, 2);
        const auto scale = noise.values(elements(words, stride), 0, 2);
        const auto shift = noise.values(scale.size(), -1, 1);
        std::vector<simd::Assignment> shares(size.width);
        for (simd::Assignment& share : shares) {
            share = {noise.below(size.height), noise.below(words), noise.between(0, 1)};
        }
        for (const bool with_second : {false, true}) {
            Aligned<float> mass(words);
            Aligned<float> first(scale.size());
            Aligned<float> second(scale.size());
            kernels.encode.accumulate({x.data(), stride, size.height}, shares.data(), size.width,
                                      {scale.data(), shift.data(), mass.data(), first.data(),
                                       with_second ? second.data() : nullptr, stride});
            each_pixel({stride, words}, [&](int axis, int word) {
                const int at = word * stride + axis;
                const auto moment = [&](int order) {
                    double sum = 0;
                    for (const simd::Assignment& share : shares) {
                        const double z = x[share.row * stride + axis] * scale[at] + shift[at];
                        sum += share.word == word ? share.posterior * std::pow(z, order) : 0;
                    }
                    return sum;
                };
                check_near(mass[word], moment(0), 1e-5);
                check_near(first[at], moment(1), 1e-5);
                check_near(second[at], with_second ? moment(2) : 0, 1e-5);
            });
        }
    });
}

TEST_CASE("signed_power writes only its count") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        auto in = noise.values(padded(size.width), -9, 9);
        in[size.width / 2] = 1e15F;
        in[0] = 2;
        for (const float power : {0.1F, 0.5F, 1.F}) {
            std::vector<float> out(size.width + 1, 7);
            const float total =
                kernels.encode.signed_power(in.data(), size.width, 2, 3, power, out.data());
            double squares = 0;
            for (int index = 0; index < size.width; ++index) {
                const double value = (in[index] - 2.0) * 3;
                const double expected = std::copysign(std::pow(std::abs(value), power), value);
                check_near(out[index], expected, 1e-5);
                squares += expected * expected;
            }
            check_near(total, squares, 1e-5);
            CHECK(out.back() == 7);
        }
    });
}

TEST_CASE("add_scaled, scale and dot take any length") {
    at_each_level([](const Kernels& kernels, Size size, Noise& noise) {
        const std::size_t count = elements(size.width, size.height) - 1;
        const auto first = noise.values(count, -1, 1);
        const auto second = noise.values(count, -1, 1);
        auto sum = second;
        auto scaled = second;
        kernels.encode.add_scaled(first.data(), count, 3, sum.data());
        kernels.encode.scale(scaled.data(), count, -1e30F);
        double dot = 0;
        for (std::size_t index = 0; index < count; ++index) {
            check_near(sum[index], second[index] + 3.0 * first[index], 1e-6);
            check_near(scaled[index], -1e30 * second[index], 1e-6);
            dot += double{first[index]} * second[index];
        }
        check_near(kernels.encode.dot(first.data(), second.data(), count), dot, 1e-5);
    });
}

}  // namespace gbhlfd::test
