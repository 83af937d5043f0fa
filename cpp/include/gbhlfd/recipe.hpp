#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gbhlfd/export.hpp"

namespace gbhlfd {

enum class Colour : std::uint8_t { luma, max_rgb };
/// `mbh` is `mbhx` and `mbhy` joined in one descriptor.
enum class Field : std::uint8_t { gbh, hmg, hog, hog3d, hof, mbhx, mbhy, mbh, outline, silhouette };
/// The core does not compute the last three: they come from the caller's FlowFunction.
enum class FlowMethod : std::uint8_t {
    farneback,
    tvl1,
    quick_tvl1,
    integer_tvl1,
    horn_schunck,
    lucas_kanade,
    opencv_farneback,
    opencv_dis,
    given,
};
enum class Weighting : std::uint8_t { none, saliency, saliency_hou, gaze, given };
enum class Pooling : std::uint8_t { parts, dense, moving };
enum class Encoding : std::uint8_t { fisher, vlad };
enum class Classifier : std::uint8_t { svm, ridge, network };

/// A working frame, the fields that are computed on it, and how they are pooled and encoded.
/// The defaults are the GBH paper's. docs/recipes.md explains each setting and gives its limits.
struct Branch {
    std::string name = "gbh";

    int short_side = 120;
    Colour colour = Colour::max_rgb;
    double smoothing = 2;
    int frame_step = 1;

    std::vector<Field> fields = {Field::gbh};
    FlowMethod flow = FlowMethod::farneback;
    double flow_scale = 1;
    bool brighten = false;
    bool steady = false;
    bool steady_light = false;
    Weighting weighting = Weighting::none;

    Pooling pooling = Pooling::parts;
    int smallest_size = 20;
    std::vector<int> lengths = {14, 20};
    int patches = 10000;
    int part_levels = 2;
    int block_size = 8;
    int cells = 3;
    int time_cells = 2;
    int sizes = 4;
    double motion_ratio = 1;
    double motion_floor = 0.01;
    bool context = false;
    bool still_patches = false;
    bool follow = false;
    int grain = 2;
    bool root_sift = false;

    std::vector<int> dimensions = {32, 64};
    bool whiten = false;
    Encoding encoding = Encoding::fisher;
    int words = 128;
    int word_dimensions = 0;
    double temperature = 1;
    double posterior_floor = 1e-6;
    double power = 0.5;
    bool word_norm = false;
    std::vector<double> field_weights = {1};
};

/// How frames become a vector, and how a classifier is learnt from such vectors.
struct GBHLFD_API Recipe {
    std::vector<Branch> branches = {Branch{}};
    /// Frames per second. Zero leaves it to the training clips.
    double frame_rate = 0;
    /// Lets whoever decodes a file cut corners where its picture is far larger than the working
    /// frame. The core only records it.
    bool quick_decoding = false;
    /// Computes no motion while nothing stirs.
    bool skip_rest = false;
    std::uint32_t seed = 0;
    int codebook_sample = 150000;
    int codebook_iterations = 50;
    Classifier classifier = Classifier::svm;
    double cost = 32.5;
    bool mirror = false;

    /// A named recipe, or several joined by "+". Throws ModelError for an unknown name.
    static Recipe preset(const std::string& name);
    static std::vector<std::string> preset_names();

    /// Changes a setting in every branch, or in one with a key such as "mbh.flow". Lists are
    /// separated by commas. Throws ModelError for an unknown key or a value of the wrong kind.
    void set(const std::string& key, const std::string& value);

    /// Throws ModelError if a setting is past its limit or conflicts with another.
    void validate() const;

    [[nodiscard]] std::string to_json() const;
    static Recipe from_json(const std::string& text);
};

}  // namespace gbhlfd
