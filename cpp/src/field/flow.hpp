#pragma once

#include <memory>

#include "frame/plane.hpp"
#include "gbhlfd/recipe.hpp"

namespace gbhlfd {

/// Optical flow along a stream of grey planes of one size, with values from 0 to 255.
/// Nothing is allocated after construction.
class FlowStream {
  public:
    FlowStream() = default;
    FlowStream(const FlowStream&) = delete;
    FlowStream& operator=(const FlowStream&) = delete;
    FlowStream(FlowStream&&) = delete;
    FlowStream& operator=(FlowStream&&) = delete;
    virtual ~FlowStream() = default;

    /// Takes the first frame, or the first after a gap.
    virtual void start(const Plane& frame) = 0;
    /// Takes the next frame, and writes how far each pixel of the last one has moved, in pixels.
    virtual void advance(const Plane& frame, Plane& along_x, Plane& along_y) = 0;
};

/// Throws ModelError for a method that the core does not compute.
std::unique_ptr<FlowStream> make_flow_stream(FlowMethod method, Size size);

}  // namespace gbhlfd
