#pragma once

#include <functional>
#include <vector>

#include "simd/image_kernels.hpp"

namespace gbhlfd {

/// A linear filter along one axis, as a banded matrix with the border rule folded in.
class Taps {
  public:
    using Add = std::function<void(int input, double weight)>;

    Taps() = default;
    /// `describe(output, add)` names each output's terms. Inputs past either end are reflected
    /// without repeating the end (reflect-101).
    Taps(int inputs, int outputs, const std::function<void(int, const Add&)>& describe);

    /// Maps the inputs from `start` to `start + extent` onto the outputs: by area when shrinking,
    /// and by linear interpolation when enlarging.
    static Taps resize(int inputs, int outputs, double start, double extent);
    static Taps resize(int inputs, int outputs) { return resize(inputs, outputs, 0, inputs); }
    static Taps gaussian(int inputs, double sigma, int radius);
    /// The binomial filter [1, 4, 6, 4, 1] / 16 at the even inputs: floor(inputs / 2) outputs.
    static Taps halve(int inputs);
    /// Linear interpolation between pixel centres, also when shrinking.
    static Taps linear(int inputs, int outputs, double gain = 1);
    static Taps reverse(int inputs);

    /// One filter that does this and then `next`.
    [[nodiscard]] Taps then(const Taps& next) const;

    /// Drops the inputs at both ends that no output reads. Returns how many came first.
    int drop_unread_inputs();

    [[nodiscard]] int inputs() const { return inputs_; }
    [[nodiscard]] int outputs() const { return static_cast<int>(first_.size()); }
    [[nodiscard]] simd::TapsView view() const {
        return {first_.data(), weights_.data(), count_, outputs()};
    }

  private:
    int inputs_ = 0;
    int count_ = 1;
    std::vector<int> first_;
    std::vector<float> weights_;
};

}  // namespace gbhlfd
