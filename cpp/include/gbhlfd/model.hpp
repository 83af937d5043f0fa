#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gbhlfd/appearance.hpp"
#include "gbhlfd/export.hpp"
#include "gbhlfd/recipe.hpp"
#include "gbhlfd/segment_rules.hpp"
#include "gbhlfd/view.hpp"

namespace gbhlfd {

class Codebooks;
struct ModelData;

/// How a model cuts a stream into blocks, and describes the window around each.
struct WindowPlan {
    std::shared_ptr<const Codebooks> codebooks;
    int block_frames = 0;
    /// Blocks on each side of the middle one.
    int reach = 0;
};

/// A trained model. It never changes: copies are cheap, and any number of threads may share one.
class GBHLFD_API Model {
  public:
    /// Both throw ModelError, with the cause, for anything but a whole and valid model.
    static Model load(const std::filesystem::path& path);
    static Model from_memory(const void* bytes, std::size_t size);

    /// The bytes of the model file.
    [[nodiscard]] std::string to_bytes() const;
    [[nodiscard]] const std::vector<std::string>& classes() const;
    [[nodiscard]] const Recipe& recipe() const;
    /// The crops, regions and masks that it was trained with, for each size of picture.
    [[nodiscard]] const std::vector<TrainingView>& views() const;
    /// The network whose vectors it needs beside the frames, if it was trained with one.
    [[nodiscard]] const std::optional<AppearanceSource>& appearance() const;
    [[nodiscard]] WindowPlan window_plan() const;
    [[nodiscard]] const SegmentRules& segment_rules() const;

    /// For the library's own use.
    explicit Model(std::shared_ptr<const ModelData> data) : data_(std::move(data)) {}
    [[nodiscard]] const ModelData& data() const { return *data_; }

  private:
    std::shared_ptr<const ModelData> data_;
};

/// The library's version, such as "0.1.0".
GBHLFD_API const char* version();

/// The instruction set in use: "sse2", "avx2", "avx512" or "neon". GBHLFD_SIMD overrides it.
GBHLFD_API const char* simd_level();

}  // namespace gbhlfd
