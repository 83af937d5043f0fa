#pragma once

#include <vector>

#include "encode/panels.hpp"

namespace gbhlfd {

/// From a descriptor x to each word: d = offset + the sum over axes of (x * scale + shift)^2.
///
/// In a mirrored codebook, each word of the second half is the twin of one in the first, and
/// differs only in the sign of its shift on some axes. Over those axes alone,
///
///     d(twin) = d - 4 sum of x * scale * shift
class WordDistances {
  public:
    /// One row per word, padded to whole vectors.
    struct Words {
        const float* scale;
        const float* shift;
        int dimensions;
    };

    WordDistances() = default;
    WordDistances(Words words, const std::vector<float>& offsets);

    /// Writes a row for each, padded to whole vectors with words that are out of reach.
    void measure(simd::RowsView rows, float* out) const;

  private:
    simd::Aligned<float> offsets_;
    /// The axes on which twins differ. If there are any, the matrices hold half of the words.
    std::vector<int> odd_axes_;
    Panels scale_;
    Panels shift_;
    Panels to_twin_;
};

}  // namespace gbhlfd
