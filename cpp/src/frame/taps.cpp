#include "frame/taps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "simd/aligned.hpp"

namespace gbhlfd {
namespace {

int reflected(int index, int count) {
    if (index >= 0 && index < count) {
        return index;
    }
    const int period = std::max(2 * count - 2, 1);
    const int phase = std::abs(index) % period;
    return phase < count ? phase : period - phase;
}

}  // namespace

Taps::Taps(int inputs, int outputs, const std::function<void(int, const Add&)>& describe)
    : inputs_(inputs), first_(outputs, inputs) {
    struct Term {
        int output;
        int input;
        float weight;
    };
    std::vector<Term> found;
    int output = 0;
    const Add add = [&](int input, double weight) {
        if (weight != 0) {
            found.push_back({output, reflected(input, inputs), static_cast<float>(weight)});
            first_[output] = std::min(first_[output], found.back().input);
        }
    };
    for (; output < outputs; ++output) {
        describe(output, add);
    }
    for (const Term& term : found) {
        count_ = std::max(count_, term.input - first_[term.output] + 1);
    }
    for (int& first : first_) {
        first = std::min(first, inputs - count_);
    }
    weights_.resize(simd::elements(outputs, count_));
    for (const Term& term : found) {
        weights_[simd::elements(term.output, count_) + term.input - first_[term.output]] +=
            term.weight;
    }
}

Taps Taps::resize(int inputs, int outputs, double start, double extent) {
    const double step = extent / outputs;
    // A box one input wide, centred on the output, overlaps its two neighbours linearly.
    const double width = std::max(step, 1.0);
    return {inputs, outputs, [=](int output, const Add& add) {
                const double low = start + (output + 0.5) * step - width / 2;
                const double high = low + width;
                for (int input = static_cast<int>(std::floor(low)); input < high; ++input) {
                    const double overlap =
                        std::min<double>(high, input + 1) - std::max<double>(low, input);
                    add(std::clamp(input, 0, inputs - 1), overlap < 1e-9 ? 0 : overlap / width);
                }
            }};
}

Taps Taps::gaussian(int inputs, double sigma, int radius) {
    std::vector<double> bell;
    for (int offset = -radius; offset <= radius; ++offset) {
        bell.push_back(offset == 0 ? 1 : std::exp(-0.5 * (offset / sigma) * (offset / sigma)));
    }
    const double total = std::accumulate(bell.begin(), bell.end(), 0.0);
    return {inputs, inputs, [&](int output, const Add& add) {
                for (int offset = -radius; offset <= radius; ++offset) {
                    add(output + offset, bell[offset + radius] / total);
                }
            }};
}

Taps Taps::linear(int inputs, int outputs, double gain) {
    return {inputs, outputs, [=](int output, const Add& add) {
                const double centre = (output + 0.5) * inputs / outputs - 0.5;
                const double position = std::clamp(centre, 0.0, inputs - 1.0);
                const int left = static_cast<int>(position);
                add(left, gain * (left + 1 - position));
                add(left + 1, gain * (position - left));
            }};
}

Taps Taps::halve(int inputs) {
    return {inputs, inputs / 2, [](int output, const Add& add) {
                int input = 2 * output - 2;
                for (const double weight : {1, 4, 6, 4, 1}) {
                    add(input++, weight / 16);
                }
            }};
}

Taps Taps::reverse(int inputs) {
    return {inputs, inputs, [=](int output, const Add& add) { add(inputs - 1 - output, 1); }};
}

int Taps::drop_unread_inputs() {
    const auto [least, most] = std::minmax_element(first_.begin(), first_.end());
    const int dropped = *least;
    inputs_ = *most + count_ - dropped;
    for (int& first : first_) {
        first -= dropped;
    }
    return dropped;
}

Taps Taps::then(const Taps& next) const {
    std::vector<double> sums(inputs_);
    return {inputs_, next.outputs(), [&](int output, const Add& add) {
                int low = inputs_;
                int high = 0;
                for (int tap = 0; tap < next.count_; ++tap) {
                    const int middle = next.first_[output] + tap;
                    const double gain = next.weights_[simd::elements(output, next.count_) + tap];
                    const float* weights = &weights_[simd::elements(middle, count_)];
                    for (int inner = 0; inner < count_; ++inner) {
                        sums[first_[middle] + inner] += gain * weights[inner];
                    }
                    low = std::min(low, first_[middle]);
                    high = std::max(high, first_[middle] + count_);
                }
                for (int input = low; input < high; ++input) {
                    add(input, sums[input]);
                    sums[input] = 0;
                }
            }};
}

}  // namespace gbhlfd
