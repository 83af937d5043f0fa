#include <cmath>

#include "simd/encode_kernels.hpp"
#include "simd/kernels/batch.hpp"

namespace gbhlfd::simd::GBHLFD_LEVEL {
namespace {

#if XSIMD_WITH_AVX512F || XSIMD_WITH_NEON64
constexpr int registers = 32;
#else
constexpr int registers = 16;
#endif

/// sum += x * matrix
struct Product {
    static constexpr int batches = registers / 8;
    static constexpr int rows = 6;
    const float* matrix;

    [[nodiscard]] XSIMD_INLINE Floats add(Floats x, std::ptrdiff_t at, Floats sum) const {
        return xsimd::fma(x, Floats::load_aligned(matrix + at), sum);
    }
};

/// sum += (x * scale + shift)^2. As cheap as expanding the square, and nothing cancels.
struct SquaredDistance {
    static constexpr int batches = registers / 16;
    static constexpr int rows = 8;
    const float* scale;
    const float* shift;

    [[nodiscard]] XSIMD_INLINE Floats add(Floats x, std::ptrdiff_t at, Floats sum) const {
        const Floats z =
            xsimd::fma(x, Floats::load_aligned(scale + at), Floats::load_aligned(shift + at));
        return xsimd::fma(z, z, sum);
    }
};

/// Sums that start from a bias, and run over every axis.
struct FromBias {
    const float* bias;

    [[nodiscard]] XSIMD_INLINE Floats start(std::ptrdiff_t column, const float* /*out*/) const {
        return Floats::load_aligned(bias + column);
    }
    [[nodiscard]] static XSIMD_INLINE std::ptrdiff_t axis(std::ptrdiff_t input) { return input; }
};

/// Sums that start from the result `apart` columns before, and run over some axes.
struct FromTwin {
    const int* axes;
    std::ptrdiff_t apart;

    [[nodiscard]] XSIMD_INLINE Floats start(std::ptrdiff_t /*column*/, const float* out) const {
        return load(out - apart);
    }
    [[nodiscard]] XSIMD_INLINE std::ptrdiff_t axis(std::ptrdiff_t input) const {
        return axes[input];
    }
};

/// Keeps Term::rows x Batches sums in registers while it runs over the inputs. Past the last row
/// it repeats that one: a smaller tile would take as long, waiting for its own sums.
template <int Batches, typename Term, typename From>
void tile(Term term, From from, RowsView rows, int first_row, PanelsView shape, int column,
          TableView out) {
    std::ptrdiff_t starts[Batches];
    for (int batch = 0; batch < Batches; ++batch) {
        const std::ptrdiff_t at = column + batch * lanes;
        starts[batch] = at / widest * shape.inputs * widest + at % widest;
    }
    const auto row_at = [&](int index) { return smaller(first_row + index, rows.count - 1); };
    const auto place = [&](int index, int batch) {
        return out.data + row_at(index) * out.stride + column + batch * lanes;
    };
    const float* values[Term::rows];
    Floats sums[Term::rows][Batches];
    for (int index = 0; index < Term::rows; ++index) {
        values[index] = rows.data + row_at(index) * rows.stride;
        for (int batch = 0; batch < Batches; ++batch) {
            sums[index][batch] = from.start(column + batch * lanes, place(index, batch));
        }
    }
    for (std::ptrdiff_t input = 0; input < shape.inputs; ++input) {
        const std::ptrdiff_t axis = from.axis(input);
        for (int index = 0; index < Term::rows; ++index) {
            const Floats x(values[index][axis]);
            for (int batch = 0; batch < Batches; ++batch) {
                sums[index][batch] =
                    term.add(x, starts[batch] + input * widest, sums[index][batch]);
            }
        }
    }
    for (int index = 0; index < Term::rows; ++index) {
        for (int batch = 0; batch < Batches; ++batch) {
            store(place(index, batch), sums[index][batch]);
        }
    }
}

template <typename Term, typename From, int Batches = Term::batches>
void cover(Term term, From from, RowsView rows, PanelsView shape, TableView out, int column = 0) {
    for (; column + Batches * lanes <= shape.panels * widest; column += Batches * lanes) {
        for (int first_row = 0; first_row < rows.count; first_row += Term::rows) {
            tile<Batches>(term, from, rows, first_row, shape, column, out);
        }
    }
    if constexpr (Batches * lanes > widest) {
        cover<Term, From, Batches - 1>(term, from, rows, shape, out, column);
    }
}

void project(RowsView rows, PanelsView matrix, const float* bias, float* out) {
    cover(Product{matrix.data}, FromBias{bias}, rows, matrix,
          {out, std::ptrdiff_t{matrix.panels} * widest});
}

void distances(RowsView rows, PanelsView scale, const float* shift, const float* bias,
               TableView out) {
    cover(SquaredDistance{scale.data, shift}, FromBias{bias}, rows, scale, out);
}

void extend_to_twins(RowsView rows, const int* axes, PanelsView matrix, TableView table) {
    const std::ptrdiff_t apart = std::ptrdiff_t{matrix.panels} * widest;
    cover(Product{matrix.data}, FromTwin{axes, apart}, rows, matrix,
          {table.data + apart, table.stride});
}

XSIMD_INLINE float least(const float* values, int count) {
    Floats lowest = load(values);
    for (int index = lanes; index < count; index += lanes) {
        lowest = xsimd::min(lowest, load(values + index));
    }
    return xsimd::reduce_min(lowest);
}

/// 2^wanted for wanted <= 0, to 3e-6. It bottoms out at 2^-60, clear of slow subnormals.
XSIMD_INLINE Floats power_of_two(Floats wanted) {
    const Floats exponent = xsimd::max(wanted, Floats(-60.F));
    const Ints whole = xsimd::nearbyint_as_int(exponent);
    const Floats fraction = exponent - xsimd::to_float(whole);
    Floats power(0.0095828F);
    power = xsimd::fma(power, fraction, Floats(0.0559064F));
    power = xsimd::fma(power, fraction, Floats(0.2402410F));
    power = xsimd::fma(power, fraction, Floats(0.6931242F));
    power = xsimd::fma(power, fraction, Floats(1.F));
    constexpr int mantissa_bits = 23;
    return xsimd::bitwise_cast<float>(xsimd::bitwise_cast<std::int32_t>(power) +
                                      (whole << mantissa_bits));
}

int soft_assign(float* distances, int rows, int words, Softness softness, Assignment* out,
                double* log_likelihood) {
    constexpr float half_log2_e = 0.72134752F;
    const float rate = half_log2_e / softness.temperature;
    constexpr int mask_bits = 64;
    constexpr int group = 16;
    int count = 0;
    // Rows go in groups, so that the arithmetic overlaps and no branch waits for its own row.
    for (int first = 0; first < rows; first += group) {
        const int size = smaller(group, rows - first);
        float* block = distances + std::ptrdiff_t{first} * words;
        float nearest[group];
        float totals[group];
        for (int index = 0; index < size; ++index) {
            nearest[index] = least(block + index * words, words);
        }
        for (int index = 0; index < size; ++index) {
            float* values = block + index * words;
            Floats total(0.F);
            for (int word = 0; word < words; word += lanes) {
                const Floats density = power_of_two((nearest[index] - load(values + word)) * rate);
                store(values + word, density);
                total += density;
            }
            totals[index] = xsimd::reduce_add(total);
        }
        for (int index = 0; index < size; ++index) {
            const float* values = block + index * words;
            const Floats threshold(softness.floor * totals[index]);
            const float inverse = 1 / totals[index];
            for (int base = 0; base < words; base += mask_bits) {
                std::uint64_t kept = 0;
                for (int bit = 0; bit < smaller(mask_bits, words - base); bit += lanes) {
                    kept |= (load(values + base + bit) >= threshold).mask() << bit;
                }
                for (; kept != 0; kept &= kept - 1) {
                    const int word = base + lowest_bit(kept);
                    out[count++] = {first + index, word, values[word] * inverse};
                }
            }
            if (log_likelihood != nullptr) {
                *log_likelihood +=
                    logf(totals[index]) - nearest[index] / (2 * softness.temperature);
            }
        }
    }
    return count;
}

void hard_assign(const float* distances, int rows, int words, Assignment* out) {
    for (int index = 0; index < rows; ++index) {
        const float* values = distances + std::ptrdiff_t{index} * words;
        const Floats nearest(least(values, words));
        out[index] = {index, 0, 1.F};
        for (int word = 0; word < words; word += lanes) {
            const std::uint64_t found = (load(values + word) == nearest).mask();
            if (found != 0) {
                out[index].word = word + lowest_bit(found);
                break;
            }
        }
    }
}

void accumulate(RowsView rows, const Assignment* assignments, int count, MomentsView moments) {
    for (int index = 0; index < count; ++index) {
        const Assignment assignment = assignments[index];
        const float* x = rows.data + assignment.row * rows.stride;
        const Floats posterior(assignment.posterior);
        moments.mass[assignment.word] += assignment.posterior;
        const std::ptrdiff_t start = assignment.word * moments.stride;
        for (std::ptrdiff_t at = start; at < start + moments.stride; at += lanes, x += lanes) {
            const Floats z =
                xsimd::fma(load(x), load(moments.scale + at), load(moments.shift + at));
            const Floats share = posterior * z;
            store(moments.first + at, load(moments.first + at) + share);
            if (moments.second != nullptr) {
                store(moments.second + at, xsimd::fma(share, z, load(moments.second + at)));
            }
        }
    }
}

XSIMD_INLINE Floats raised(Floats values, float power) {
    const Floats size = xsimd::abs(values);
    if (power == 0.5F) {
        return xsimd::copysign(xsimd::sqrt(size), values);
    }
    if (power == 1) {
        return values;
    }
    const Floats safe = xsimd::max(size, Floats(1e-30F));
    const Floats result = xsimd::copysign(xsimd::exp(xsimd::log(safe) * power), values);
    return xsimd::select(size > 0.F, result, Floats(0.F));
}

float signed_power(const float* in, int count, float offset, float gain, float power, float* out) {
    Floats squares(0.F);
    for (int index = 0; index < count; index += lanes) {
        const auto inside = lane_numbers() < Floats(static_cast<float>(count - index));
        const Floats values = raised((load(in + index) - offset) * gain, power);
        squares += xsimd::select(inside, values * values, Floats(0.F));
        if (index + lanes <= count) {
            store(out + index, values);
        } else {
            float last[lanes];
            store(last, values);
            for (int lane = 0; index + lane < count; ++lane) {
                out[index + lane] = last[lane];
            }
        }
    }
    return xsimd::reduce_add(squares);
}

void add_scaled(const float* in, std::size_t count, float gain, float* out) {
    std::size_t index = 0;
    for (; index + lanes <= count; index += lanes) {
        store(out + index, xsimd::fma(load(in + index), Floats(gain), load(out + index)));
    }
    for (; index < count; ++index) {
        out[index] += gain * in[index];
    }
}

void scale(float* values, std::size_t count, float gain) {
    std::size_t index = 0;
    for (; index + lanes <= count; index += lanes) {
        store(values + index, load(values + index) * gain);
    }
    for (; index < count; ++index) {
        values[index] *= gain;
    }
}

float dot(const float* first, const float* second, std::size_t count) {
    // Independent sums hide the latency of the additions.
    constexpr std::size_t chains = 4;
    Floats sums[chains] = {0.F, 0.F, 0.F, 0.F};
    std::size_t index = 0;
    while (index + chains * lanes <= count) {
        for (auto& sum : sums) {
            sum = xsimd::fma(load(first + index), load(second + index), sum);
            index += lanes;
        }
    }
    float total = xsimd::reduce_add((sums[0] + sums[1]) + (sums[2] + sums[3]));
    for (; index < count; ++index) {
        total += first[index] * second[index];
    }
    return total;
}

}  // namespace

extern const EncodeKernels encode_kernels{project,     distances,  extend_to_twins, soft_assign,
                                          hard_assign, accumulate, signed_power,    add_scaled,
                                          scale,       dot};

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
