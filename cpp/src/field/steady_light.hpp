#pragma once

#include <vector>

#include "field/line_gains.hpp"

namespace gbhlfd {

/// Shows a frame in the light of an earlier one, so that what still differs is motion. No gain is
/// carried from pair to pair: errors cannot add up, and a stream can be entered anywhere.
///
/// 1. Rows are measured (see LineGains) if some of them change together, and so are columns. With
///    neither, the light is steady. With both, those count that are more often unlike their median.
///    If 40% of the lines are, there are bands, and each line gets its own gain g. Otherwise, if
///    40% are unlike 1, all get the median. Otherwise g = 1.
/// 2. A lamp does not reach everything alike, so each pixel may take the gain within t of g that
///    changes it least. Here t = 0.25 mean |g - 1|, or max |g - 1| where either frame is over 235
///    and may have been clipped:
///
///        steadied = clamp(earlier, (g - t) later, (g + t) later), and at most 255
///
/// 3. A switch to infrared is no gain. If half of the picture changed with its edges in place, and
///    either the median gain is past 1.36 (or its inverse) or a tenth of the picture still
///    differs after step 2, then steadied = earlier. That drops one step's motion, so it is not
///    done if the pair before had bands, or half of it changed too.
class SteadyLight {
  public:
    explicit SteadyLight(Size size);

    /// Forgets the pair before.
    void reset() { restless_ = false; }
    /// Gives `later` itself if the light is steady, `earlier` itself at a switch, and otherwise a
    /// plane that lasts until the next call.
    const Plane& steadied(const Plane& earlier, const Plane& later);
    /// Whether the last pair had bands, and then their gains.
    [[nodiscard]] bool had_bands() const { return had_bands_; }
    [[nodiscard]] const std::vector<float>& row_gains() const { return row_gains_; }
    [[nodiscard]] const std::vector<float>& column_gains() const { return column_gains_; }

  private:
    enum class Change : std::uint8_t { none, whole, bands };

    /// The rows or the columns, or null if neither change together.
    const LineGains* measure(const Plane& earlier, const Plane& later);
    Change set_gains(const LineGains& lines);
    void apply_gains(const Plane& earlier, const Plane& later);

    LineGains rows_;
    LineGains columns_;
    /// A pixel's gain is the product of these, one of which is all ones.
    std::vector<float> row_gains_;
    std::vector<float> column_gains_;
    Plane steadied_;
    bool restless_ = false;
    bool had_bands_ = false;
};

}  // namespace gbhlfd
