#pragma once

#include <functional>
#include <memory>

#include "field/flow.hpp"

namespace gbhlfd {

using FlowMaker = std::function<std::unique_ptr<FlowStream>(Size)>;

/// A flow that is computed on frames of `scale` times the size, and enlarged to the frame's pixels.
/// Its cost falls with the square of the scale.
std::unique_ptr<FlowStream> make_reduced_flow(Size size, double scale, const FlowMaker& make);

}  // namespace gbhlfd
