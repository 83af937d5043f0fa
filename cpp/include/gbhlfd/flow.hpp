#pragma once

#include "gbhlfd/export.hpp"
#include "gbhlfd/frame.hpp"
#include "gbhlfd/recipe.hpp"

namespace gbhlfd {

/// How far each pixel has moved, in pixels: `x` to the right and `y` down.
struct Flow {
    Image x;
    Image y;
};

/// The flow of the luma from `first` to `second`, over the upright, cropped picture. Throws
/// VideoError if a frame is not valid or their sizes differ, and ModelError for a method that the
/// core does not compute.
GBHLFD_API Flow optical_flow(const Frame& first, const Frame& second,
                             FlowMethod method = FlowMethod::farneback);

}  // namespace gbhlfd
