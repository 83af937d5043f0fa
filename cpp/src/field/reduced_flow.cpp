#include "field/reduced_flow.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "frame/resampler.hpp"

namespace gbhlfd {
namespace {

/// The blur is 0.4 of a small pixel, which keeps aliasing from looking like motion.
Taps shrinking(int inputs, int outputs) {
    const double sigma = 0.4 * inputs / outputs;
    return Taps::gaussian(inputs, sigma, static_cast<int>(std::ceil(2 * sigma)))
        .then(Taps::linear(inputs, outputs));
}

Resampler enlarging(Size from, Size to, double gain) {
    return {Taps::linear(from.width, to.width, gain), Taps::linear(from.height, to.height)};
}

class ReducedFlow final : public FlowStream {
  public:
    ReducedFlow(Size size, Size small, std::unique_ptr<FlowStream> flow)
        : flow_(std::move(flow)),
          shrink_(shrinking(size.width, small.width), shrinking(size.height, small.height)),
          enlarge_x_(enlarging(small, size, 1.0 * size.width / small.width)),
          enlarge_y_(enlarging(small, size, 1.0 * size.height / small.height)),
          frame_(small),
          along_x_(small),
          along_y_(small) {}

    void start(const Plane& frame) override {
        shrink_.apply(frame, frame_);
        flow_->start(frame_);
    }

    void advance(const Plane& frame, Plane& along_x, Plane& along_y) override {
        shrink_.apply(frame, frame_);
        flow_->advance(frame_, along_x_, along_y_);
        enlarge_x_.apply(along_x_, along_x);
        enlarge_y_.apply(along_y_, along_y);
    }

  private:
    std::unique_ptr<FlowStream> flow_;
    Resampler shrink_;
    Resampler enlarge_x_;
    Resampler enlarge_y_;
    Plane frame_;
    Plane along_x_;
    Plane along_y_;
};

}  // namespace

std::unique_ptr<FlowStream> make_reduced_flow(Size size, double scale, const FlowMaker& make) {
    const auto reduced = [scale](int side) {
        return std::max(1, static_cast<int>(std::lround(side * scale)));
    };
    const Size small{reduced(size.width), reduced(size.height)};
    return small == size ? make(size) : std::make_unique<ReducedFlow>(size, small, make(small));
}

}  // namespace gbhlfd
