#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

// A model may have learnt from a pretrained network's vectors as well as from motion. The core runs
// no network: the caller supplies the vectors. docs/appearance.md says of which frames.
namespace gbhlfd {

struct Block;

/// The network, or the function, whose vectors a model needs.
struct AppearanceSource {
    /// A Hugging Face model, a folder, or the name of a Python function.
    std::string name;
    /// The commit of a Hugging Face model, or else empty.
    std::string revision;
    /// The SHA-256 of the network's files. It is empty for a function.
    std::string digest;
    /// How many evenly spaced frames give one vector.
    int frames = 0;
    /// The time that those frames span in a timeline. In a clip they span all of it.
    double seconds = 0;
    /// Values in a vector.
    std::size_t size = 0;
};

/// Fills `vector`, which already has its size, with how a region looks around the time of `block`.
/// `region` is a place in View::regions, or 0 without any. It is not asked about a window that
/// cannot score because nothing moved.
using AppearanceFunction =
    std::function<void(const Block& block, std::size_t region, std::vector<float>& vector)>;

}  // namespace gbhlfd
