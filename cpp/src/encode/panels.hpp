#pragma once

#include "simd/aligned.hpp"
#include "simd/encode_kernels.hpp"

namespace gbhlfd {

/// A matrix in the layout of simd::PanelsView. It starts at zero.
class Panels {
  public:
    Panels() = default;
    Panels(int inputs, int columns)
        : inputs_(inputs),
          panels_(simd::padded(columns) / simd::widest),
          values_(simd::elements(panels_, inputs, simd::widest)) {}

    float& at(int input, int column) {
        return values_[(simd::elements(column / simd::widest, inputs_) + input) * simd::widest +
                       column % simd::widest];
    }
    [[nodiscard]] simd::PanelsView view() const { return {values_.data(), inputs_, panels_}; }

  private:
    int inputs_ = 0;
    int panels_ = 0;
    simd::Aligned<float> values_;
};

}  // namespace gbhlfd
