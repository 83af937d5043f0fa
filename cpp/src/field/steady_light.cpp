#include "field/steady_light.hpp"

#include <cmath>
#include <utility>

#include "field/light_probes.hpp"

namespace gbhlfd {
namespace {

/// A moving camera seldom changes this many lines evenly, and bands of 2% nearly always do.
constexpr float least_share_of_lines = 0.4F;
constexpr float slack_per_change = 0.25F;
/// A colour can be clipped while its luma is still below white.
constexpr float maybe_clipped = 235;

constexpr float jump_share = 0.5F;
/// From the trough to the crest of a flicker of 15%.
constexpr float deepest_flicker = 1.36F;
constexpr float unexplained_share = 0.1F;
constexpr float edges_in_place = 0.3F;

}  // namespace

SteadyLight::SteadyLight(Size size)
    : rows_(size, Lines::rows),
      columns_(size, Lines::columns),
      row_gains_(size.height),
      column_gains_(size.width),
      steadied_(size) {}

const LineGains* SteadyLight::measure(const Plane& earlier, const Plane& later) {
    const LineGains* best = nullptr;
    for (LineGains* lines : {&rows_, &columns_}) {
        if (lines_change_together(earlier, later, lines->lines())) {
            lines->measure(earlier, later);
            best = best == nullptr || lines->banded_share() > best->banded_share() ? lines : best;
        }
    }
    return best;
}

SteadyLight::Change SteadyLight::set_gains(const LineGains& lines) {
    std::fill(row_gains_.begin(), row_gains_.end(), 1.F);
    std::fill(column_gains_.begin(), column_gains_.end(), 1.F);
    std::vector<float>& gains = &lines == &rows_ ? row_gains_ : column_gains_;
    if (lines.banded_share() >= least_share_of_lines) {
        gains = lines.gains();
        return Change::bands;
    }
    std::fill(gains.begin(), gains.end(), lines.median());
    return lines.share_unlike(1) >= least_share_of_lines ? Change::whole : Change::none;
}

void SteadyLight::apply_gains(const Plane& earlier, const Plane& later) {
    float mean_change = 0;
    float most_change = 0;
    for (const std::vector<float>* gains : {&row_gains_, &column_gains_}) {
        for (const float gain : *gains) {
            mean_change += std::abs(gain - 1) / static_cast<float>(gains->size());
            most_change = std::max(most_change, std::abs(gain - 1));
        }
    }
    const float usual_slack = slack_per_change * mean_change;
    const int width = later.width();
    for (int y = 0; y < later.height(); ++y) {
        const float* before = earlier.row(y);
        const float* after = later.row(y);
        const float row_gain = row_gains_[y];
        float* out = steadied_.row(y);
        for (int x = 0; x < width; ++x) {
            const float old = before[x];
            const float now = after[x];
            const float gain = row_gain * column_gains_[x];
            const float slack = std::max(old, now) > maybe_clipped ? most_change : usual_slack;
            const float low = std::min((gain - slack) * now, 255.F);
            out[x] = std::min(std::max(old, low), (gain + slack) * now);
        }
    }
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): steady light must not cost a copy.
const Plane& SteadyLight::steadied(const Plane& earlier, const Plane& later) {
    had_bands_ = false;
    if (std::min(later.width(), later.height()) < smallest_probed_side) {
        return later;
    }
    const LineGains* lines = measure(earlier, later);
    if (lines == nullptr) {
        restless_ = false;
        return later;
    }
    const Change change = set_gains(*lines);
    had_bands_ = change == Change::bands;
    if (change != Change::none) {
        apply_gains(earlier, later);
    }
    const Plane& result = change == Change::none ? later : steadied_;
    const bool jumped = share_changed(earlier, later) >= jump_share;
    const bool was_restless = std::exchange(restless_, jumped || had_bands_);
    if (!jumped || was_restless) {
        return result;
    }
    const float gain = lines->median();
    const bool is_unexplained = std::max(gain, 1 / gain) > deepest_flicker ||
                                share_changed(earlier, result) >= unexplained_share;
    const bool switched = is_unexplained && edge_correlation(earlier, later) >= edges_in_place;
    return switched ? earlier : result;
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

}  // namespace gbhlfd
