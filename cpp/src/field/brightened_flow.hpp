#pragma once

#include <memory>

#include "field/flow.hpp"

namespace gbhlfd {

/// A flow that multiplies both frames by 2 or 4 if the first is dark or flat. A flow weighs grey
/// levels against smoothness, so it would smooth the motion of such frames away. The gain depends
/// on the first frame alone, and is 1 for ordinary video.
std::unique_ptr<FlowStream> make_brightened_flow(Size size, std::unique_ptr<FlowStream> flow);

}  // namespace gbhlfd
