#pragma once

#include <array>
#include <vector>

#include "pool/sampler.hpp"

namespace gbhlfd {

/// What a normalised histogram leaves out: where the patch lies in the action, how large it is, and
/// how strongly it moves. Position is measured from the centre of the motion, in units of its
/// spread, so a model is not tied to a part of the frame.
class PatchContext {
  public:
    explicit PatchContext(std::size_t most_patches) { values_.reserve(most_patches); }

    /// Takes all the patches that end at the newest plane. Without a meter, none of them moves.
    void measure(const std::vector<Patch>& patches, const MotionMeter* motion);

    /// x and y offsets, then the logarithms of size, length and motion.
    [[nodiscard]] const std::array<float, context_values>& of(std::size_t patch) const {
        return values_[patch];
    }

  private:
    std::vector<std::array<float, context_values>> values_;
};

}  // namespace gbhlfd
