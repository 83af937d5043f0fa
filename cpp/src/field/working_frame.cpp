#include "field/working_frame.hpp"

#include <cmath>

#include "frame/geometry.hpp"
#include "gbhlfd/errors.hpp"
#include "recipe/channels.hpp"

namespace gbhlfd {
namespace {

/// `smoothing` is in pixels of a frame with this short side, as in the GBH paper.
constexpr double smoothing_short_side = 240;

}  // namespace

void check_side_inputs(const Branch& branch, const Frame& frame) {
    if (branch.weighting == Weighting::gaze &&
        !(frame.gaze && std::isfinite(frame.gaze->x) && std::isfinite(frame.gaze->y))) {
        throw VideoError("the recipe has weighting=gaze, so each frame needs a gaze point");
    }
    if (branch.weighting == Weighting::given) {
        if (frame.weights == nullptr) {
            throw VideoError("the recipe has weighting=given, so each frame needs a weight map");
        }
        check_image(*frame.weights, "the weight map");
    }
}

void blend(const WorkingFrame& earlier, const WorkingFrame& later, float share, WorkingFrame& out) {
    mix({{1 - share, earlier.grey}, {share, later.grey}}, out.grey);
    if (out.weights.width() > 0) {
        mix({{1 - share, earlier.weights}, {share, later.weights}}, out.weights);
    }
}

WorkingFrameMaker::Attention::Attention(Size size, SaliencyOrder order)
    : scaler(size, FrameScaler::Filter::area, 0),
      signature(size, order),
      region(size),
      rgb{Plane(size), Plane(size), Plane(size)},
      saliency(size),
      mask(size) {}

WorkingFrameMaker::WorkingFrameMaker(const Branch& branch, Size size)
    : colour_(branch.colour),
      weighting_(branch.weighting),
      scaler_(size, FrameScaler::Filter::pyramid,
              branch.smoothing * finest_short_side(branch) / smoothing_short_side) {
    if (weighting_ != Weighting::none && weighting_ != Weighting::given) {
        const bool hou = weighting_ == Weighting::saliency_hou;
        attention_.emplace(ImageSignature::map_size(size),
                           hou ? SaliencyOrder::hou : SaliencyOrder::paper);
    }
}

WorkingFrame WorkingFrameMaker::blank() const {
    return {Plane(scaler_.size()), weighting_ == Weighting::none ? Plane() : Plane(scaler_.size())};
}

const Plane& WorkingFrameMaker::weight_map(const Frame& frame) {
    if (!attention_) {
        given_.assign(*frame.weights);
        // A weight above 1 could overflow the fixed-point sums.
        mix({{1, given_}}, given_, 0, {0, 1});
        return given_;
    }
    Attention& attention = *attention_;
    attention.scaler.to_rgb(frame, attention.rgb.data());
    attention.signature.compute(attention.rgb.data(), attention.saliency);
    if (weighting_ != Weighting::gaze) {
        return attention.saliency;
    }
    const Region visible = visible_region(frame);
    const Point gaze = frame.gaze.value_or(Point{});
    attention.region.compute(
        attention.saliency,
        {(gaze.x - visible.x) / visible.width, (gaze.y - visible.y) / visible.height},
        attention.mask);
    return attention.mask;
}

void WorkingFrameMaker::make_weights(const Frame& frame, Plane& out) {
    if (weighting_ == Weighting::none) {
        return;
    }
    const Plane& map = weight_map(frame);
    if (enlarge_.input_size() != map.size()) {
        enlarge_ = Resampler::resize(map.size(), scaler_.size());
    }
    enlarge_.apply(map, out);
}

}  // namespace gbhlfd
