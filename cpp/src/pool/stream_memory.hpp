#pragma once

#include <cstddef>

#include "gbhlfd/frame.hpp"
#include "gbhlfd/recipe.hpp"

namespace gbhlfd {

/// Throws ModelError if a buffer that a recipe asks for is unreasonably large.
void check_buffer_size(std::size_t bytes);

/// A generous estimate of the memory that extraction takes for frames like this one. Each setting
/// has a limit of its own, but they multiply. The recipe and the frame must be valid.
std::size_t stream_bytes(const Recipe& recipe, const Frame& frame);

}  // namespace gbhlfd
