#pragma once

#include <vector>

#include "frame/plane.hpp"

namespace gbhlfd {

/// Takes out the bands that a pair of frames still shares once it is in one light. Bands roll, so a
/// line's mean light over the last few frames has none. With g_j for the line's gain j pairs ago,
/// and n = `frames` or as many as there were, both frames are multiplied by
///
///     exp(sum_j (1 - j / n) log g_j),    j = 1 .. n - 1
class BandEraser {
  public:
    static constexpr int frames = 8;

    explicit BandEraser(Size size);

    /// Call it for a pair without bands.
    void reset() { known_ = 0; }
    /// `later` is in the light of `earlier`, by these gains. Changes `earlier`, and gives the same
    /// of `later`, which lasts until the next call.
    const Plane& erase(Plane& earlier, const Plane& later, const std::vector<float>& row_gains,
                       const std::vector<float>& column_gains);

  private:
    void apply(const Plane& in, Plane& out) const;

    /// Newest first. Each has the rows and then the columns, as does `factors_`.
    std::vector<std::vector<float>> log_gains_;
    int known_ = 0;
    std::vector<float> factors_;
    Plane later_;
};

}  // namespace gbhlfd
