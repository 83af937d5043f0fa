#include "field/brightened_flow.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace gbhlfd {
namespace {

/// The gain doubles while the spread of grey levels stays within this.
constexpr int widest_spread = 96;
/// More would gain little, and would magnify the noise of a plain wall.
constexpr int most_gain = 4;
constexpr int sampling_step = 4;
/// One pixel in this many is passed over at each end, such as a lamp or a clock on the picture.
constexpr int outliers = 50;

int spread_of(const Plane& frame) {
    std::array<int, 256> counts{};
    for (int y = 0; y < frame.height(); y += sampling_step) {
        for (int x = 0; x < frame.width(); x += sampling_step) {
            ++counts.at(static_cast<int>(std::min(255.F, std::max(0.F, frame.row(y)[x]))));
        }
    }
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    const int skipped = counts.back() / outliers;
    return static_cast<int>(
        std::lower_bound(counts.begin(), counts.end(), counts.back() - skipped) -
        std::upper_bound(counts.begin(), counts.end(), skipped));
}

int gain_for(const Plane& frame) {
    const int spread = spread_of(frame);
    int gain = 1;
    while (gain < most_gain && 2 * gain * spread <= widest_spread) {
        gain *= 2;
    }
    return gain;
}

class BrightenedFlow final : public FlowStream {
  public:
    BrightenedFlow(Size size, std::unique_ptr<FlowStream> flow)
        : flow_(std::move(flow)), brightened_(size) {}

    void start(const Plane& frame) override {
        gain_ = gain_for(frame);
        flow_->start(brightened(frame));
    }

    void advance(const Plane& frame, Plane& along_x, Plane& along_y) override {
        flow_->advance(brightened(frame), along_x, along_y);
        if (gain_for(frame) != gain_) {
            start(frame);
        }
    }

  private:
    const Plane& brightened(const Plane& frame) {
        if (gain_ == 1) {
            return frame;  // NOLINT(*-return-const-ref-from-parameter): it must not cost a copy.
        }
        mix({{static_cast<float>(gain_), frame}}, brightened_);
        return brightened_;
    }

    std::unique_ptr<FlowStream> flow_;
    Plane brightened_;
    int gain_ = 1;
};

}  // namespace

std::unique_ptr<FlowStream> make_brightened_flow(Size size, std::unique_ptr<FlowStream> flow) {
    return std::make_unique<BrightenedFlow>(size, std::move(flow));
}

}  // namespace gbhlfd
