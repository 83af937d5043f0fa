#include "simd/image_kernels.hpp"
#include "simd/kernels/shuffles.hpp"

namespace gbhlfd::simd::GBHLFD_LEVEL {
namespace {

constexpr int quarters = 4;
constexpr int span = quarters * lanes;
/// Samples between the ones that are read and the ones that are prefetched.
constexpr int lead = 128;

/// Reads a span of bytes as four batches: byte 0 of each word, byte 1 of each word, and so on.
/// That needs no widening shuffle, and the transposition that follows restores the order for free.
struct ByteSource {
    using Sample = std::uint8_t;

    /// Rows of equal weight, which are most when shrinking by area, first add up in 16 bits.
    /// A caller's frame is seldom in the cache, and the CPU cannot follow so many rows at once, so
    /// the rows at `later` are asked for.
    static XSIMD_INLINE void add_rows(const Sample* samples, const Sample* later,
                                      std::ptrdiff_t stride, const float* weights, int count,
                                      Floats (&sums)[quarters]) {
        constexpr int longest_run = 256;
        const Words low_bytes(0x00FF00FF);
        for (int tap = 0; tap < count;) {
            const float weight = weights[tap];
            const int end = smaller(count, tap + longest_run);
            Words even(0);
            Words odd(0);
            for (bool is_alike = true; is_alike;) {
                const auto words = xsimd::bitwise_cast<std::uint32_t>(
                    xsimd::batch<std::uint8_t, Arch>::load_unaligned(samples + tap * stride));
                prefetch(later + tap * stride);
                even += words & low_bytes;
                odd += (words >> 8) & low_bytes;
                ++tap;
                is_alike = tap < end && weights[tap] == weight;
            }
            const Words totals[] = {even & Words(0xFFFF), odd & Words(0xFFFF), even >> 16,
                                    odd >> 16};
            for (int quarter = 0; quarter < quarters; ++quarter) {
                const Floats total =
                    xsimd::to_float(xsimd::bitwise_cast<std::int32_t>(totals[quarter]));
                sums[quarter] = xsimd::fma(total, Floats(weight), sums[quarter]);
            }
        }
    }
    static XSIMD_INLINE int column(int quarter, int lane) { return quarters * lane + quarter; }
    /// The last span overlaps its neighbour, because a caller's row has nothing after its end.
    static XSIMD_INLINE int start(int x, int columns) {
        return larger(0, smaller(x, columns - span));
    }
};

struct FloatSource {
    using Sample = float;

    static XSIMD_INLINE void add_rows(const Sample* samples, const Sample* /*later*/,
                                      std::ptrdiff_t stride, const float* weights, int count,
                                      Floats (&sums)[quarters]) {
        for (int tap = 0; tap < count; ++tap) {
            for (int quarter = 0; quarter < quarters; ++quarter) {
                sums[quarter] = xsimd::fma(load(samples + tap * stride + quarter * lanes),
                                           Floats(weights[tap]), sums[quarter]);
            }
        }
    }
    static XSIMD_INLINE int column(int quarter, int lane) { return quarter * lanes + lane; }
    static XSIMD_INLINE int start(int x, int /*columns*/) { return x; }
};

template <typename Source>
void filter(const typename Source::Sample* rows, std::ptrdiff_t stride, TapsView taps,
            PlaneView transposed) {
    const int columns = transposed.height;
    for (int group = 0; group < taps.outputs; group += lanes) {
        for (int next = 0; next < columns; next += span) {
            const int x = Source::start(next, columns);
            const bool wraps = x + lead >= columns;
            const int later_x = wraps ? smaller(x + lead - columns, columns - 1) : x + lead;
            Floats tiles[quarters][lanes];
            for (int lane = 0; lane < lanes; ++lane) {
                const std::ptrdiff_t output = smaller(group + lane, taps.outputs - 1);
                const float* weights = taps.weights + output * taps.count;
                const auto* samples = rows + taps.first[output] * stride + x;
                const int later = smaller(group + lane + (wraps ? lanes : 0), taps.outputs - 1);
                const auto* later_samples = rows + taps.first[later] * stride + later_x;
                Floats sums[quarters] = {0.F, 0.F, 0.F, 0.F};
                // Lanes past the last output only pad the row.
                const int count = group + lane < taps.outputs ? taps.count : 0;
                Source::add_rows(samples, later_samples, stride, weights, count, sums);
                for (int quarter = 0; quarter < quarters; ++quarter) {
                    tiles[quarter][lane] = sums[quarter];
                }
            }
            for (int quarter = 0; quarter < quarters; ++quarter) {
                if (x + Source::column(quarter, 0) >= columns) {
                    break;
                }
                transpose(tiles[quarter]);
                for (int lane = 0; lane < lanes; ++lane) {
                    const int column = x + Source::column(quarter, lane);
                    if (column < columns) {
                        store(row(transposed, column) + group, tiles[quarter][lane]);
                    }
                }
            }
        }
    }
}

void filter_down(PlaneView in, TapsView taps, PlaneView out) {
    for (int y = 0; y < taps.outputs; ++y) {
        const float* weights = taps.weights + std::ptrdiff_t{y} * taps.count;
        const float* top = row(in, taps.first[y]);
        for (int x = 0; x < out.width; x += lanes) {
            Floats sum = load(top + x) * weights[0];
            for (int tap = 1; tap < taps.count; ++tap) {
                sum = xsimd::fma(load(top + tap * in.stride + x), Floats(weights[tap]), sum);
            }
            store(row(out, y) + x, sum);
        }
    }
}

template <int Count>
void mix_planes(const PlaneView* planes, const float* gains, float offset, float low, float high,
                PlaneView out) {
    Floats factors[Count];
    for (int plane = 0; plane < Count; ++plane) {
        factors[plane] = Floats(gains[plane]);
    }
    for (int y = 0; y < out.height; ++y) {
        const float* sources[Count];
        for (int plane = 0; plane < Count; ++plane) {
            sources[plane] = row(planes[plane], y);
        }
        for (int x = 0; x < out.width; x += lanes) {
            Floats sum(offset);
            for (int plane = 0; plane < Count; ++plane) {
                sum = xsimd::fma(load(sources[plane] + x), factors[plane], sum);
            }
            store(row(out, y) + x, xsimd::min(xsimd::max(sum, Floats(low)), Floats(high)));
        }
    }
}

void mix(const PlaneView* planes, const float* gains, int count, float offset, float low,
         float high, PlaneView out) {
    constexpr decltype(&mix_planes<1>) by_count[] = {mix_planes<1>, mix_planes<2>, mix_planes<3>};
    by_count[count - 1](planes, gains, offset, low, high, out);
}

void brightest(PlaneView red, PlaneView green, PlaneView blue, PlaneView out) {
    for (int y = 0; y < out.height; ++y) {
        for (int x = 0; x < out.width; x += lanes) {
            const Floats warm = xsimd::max(load(row(red, y) + x), load(row(green, y) + x));
            const Floats peak = xsimd::max(warm, load(row(blue, y) + x));
            store(row(out, y) + x, xsimd::to_float(xsimd::nearbyint_as_int(peak)));
        }
    }
}

void gradient(PlaneView in, PlaneView along_x, PlaneView along_y) {
    // A pass of its own, so that the loads below do not wait for these stores.
    for (int y = 0; y < in.height; ++y) {
        replicate_neighbours(row(in, y), in.width);
    }
    for (int y = 0; y < in.height; ++y) {
        const float* above = clamped_row(in, y - 1);
        const float* here = row(in, y);
        const float* below = clamped_row(in, y + 1);
        for (int x = 0; x < in.width; x += lanes) {
            store(row(along_x, y) + x, load(here + x + 1) - load(here + x - 1));
            store(row(along_y, y) + x, load(below + x) - load(above + x));
        }
    }
}

void lengths(PlaneView along_x, PlaneView along_y, PlaneView out) {
    for (int y = 0; y < out.height; ++y) {
        for (int x = 0; x < out.width; x += lanes) {
            const Floats dx = load(row(along_x, y) + x);
            const Floats dy = load(row(along_y, y) + x);
            store(row(out, y) + x, xsimd::sqrt(dx * dx + dy * dy));
        }
    }
}

// As a complex number g, the vector becomes speed * g^2 / |g|^(3/2).
void outline(PlaneView speed, PlaneView along_x, PlaneView along_y) {
    constexpr float least_square = 1e-12F;
    for (int y = 0; y < speed.height; ++y) {
        for (int x = 0; x < speed.width; x += lanes) {
            const Floats dx = load(row(along_x, y) + x);
            const Floats dy = load(row(along_y, y) + x);
            const Floats length = xsimd::sqrt(dx * dx + dy * dy + least_square);
            const Floats gain = load(row(speed, y) + x) / (length * xsimd::sqrt(length));
            store(row(along_x, y) + x, gain * (dx * dx - dy * dy));
            store(row(along_y, y) + x, gain * (2.F * dx * dy));
        }
    }
}

int count_changes(PlaneView first, PlaneView second, float threshold) {
    Floats count(0.F);
    for (int x = 0; x < first.width; x += lanes) {
        const auto inside = lane_numbers() < Floats(static_cast<float>(first.width - x));
        for (int y = 0; y < first.height; ++y) {
            const Floats change = xsimd::abs(load(row(first, y) + x) - load(row(second, y) + x));
            count += xsimd::select(inside & (change > threshold), Floats(1.F), Floats(0.F));
        }
    }
    return static_cast<int>(xsimd::reduce_add(count));
}

}  // namespace

extern const ImageKernels image_kernels{filter<ByteSource>,
                                        filter<FloatSource>,
                                        filter_down,
                                        mix,
                                        brightest,
                                        gradient,
                                        lengths,
                                        outline,
                                        count_changes};

}  // namespace gbhlfd::simd::GBHLFD_LEVEL
