#pragma once

#include "encode/codebooks.hpp"
#include "gbhlfd/model.hpp"

namespace gbhlfd {

/// Returns the plan, or throws ModelError if its window is past the limits.
WindowPlan checked(const WindowPlan& plan);

/// The blocks in a window. Throws ModelError if their statistics would take too much memory.
int window_blocks(const WindowPlan& plan);

/// A patch is described when it ends, on average this many working frames after its middle.
int patch_lag(const Recipe& recipe);

}  // namespace gbhlfd
