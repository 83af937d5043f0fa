#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "gbhlfd/appearance.hpp"
#include "model/model_file.hpp"

// What a network's vector x adds to the scores:
//
//   weights . (x - mean) / max(|x - mean|, radius)
//
// A vector far from all that was learnt, as in a new room, thus weighs no more than a usual one.
namespace gbhlfd {

/// It borrows its weights from an archive that must outlive it.
class AppearanceHead {
  public:
    /// Throws ModelError unless the archive has no `appearance`, or one that fits its tensors.
    AppearanceHead(const Archive& archive, std::size_t classes);

    [[nodiscard]] const std::optional<AppearanceSource>& source() const { return source_; }

    /// Throws ModelError unless the vector is finite and has the source's size, or is empty for a
    /// model without one.
    void add_to(std::vector<float>& scores, const std::vector<float>& vector) const;

  private:
    std::optional<AppearanceSource> source_;
    const float* mean_ = nullptr;
    const float* weights_ = nullptr;
    float radius_ = 0;
};

}  // namespace gbhlfd
