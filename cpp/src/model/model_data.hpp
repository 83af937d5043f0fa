#pragma once

#include <memory>
#include <string>
#include <vector>

#include "encode/clip_encoder.hpp"
#include "gbhlfd/recognizer.hpp"
#include "model/appearance_head.hpp"
#include "model/familiarity.hpp"
#include "model/model_file.hpp"
#include "model/scorer.hpp"

namespace gbhlfd {

/// The shape of a timeline's windows.
struct Behaviour {
    int block_frames = 0;
    int reach = 0;
};

/// A checked model, ready to run.
struct ModelData : Pinned {
    /// Throws ModelError unless the archive's parts fit together.
    explicit ModelData(Archive contents);

    struct Scratch {
        simd::Aligned<float> mirror_image;
        std::vector<float> hidden;
    };

    /// Without what appearance adds. Allocates nothing once `scratch` and `scores` have been
    /// through it.
    void score(const float* vector, Scratch& scratch, std::vector<float>& scores) const;
    [[nodiscard]] Result classify(const float* vector, bool moved,
                                  const std::vector<float>& look) const;
    /// Whether some class can go on while nothing moves.
    [[nodiscard]] bool may_be_still() const;
    /// The weights that give this vector its score, mirrored if its mirror image scores better.
    [[nodiscard]] Scorer::Linear linearised(const float* vector, std::size_t label) const;

    Archive archive;
    std::vector<std::string> classes;
    std::vector<TrainingView> views;
    Behaviour behaviour;
    std::shared_ptr<const Codebooks> codebooks;
    SegmentRules rules;
    Scorer scorer;
    AppearanceHead appearance;
    Familiarity familiarity;
    /// A clip's probabilities are softmax(sharpness x scores).
    float sharpness;
    /// A window's score for a class is sigmoid(gain x score + offset).
    const float* detection_gain;
    const float* detection_offset;
    /// The weight of a rival class's log-odds, and the level above which they count.
    const float* detection_rivalry;
    /// Not zero for a class that can go on while nothing moves.
    const float* detection_still;

  private:
    [[nodiscard]] bool was_seen_still(std::size_t label) const;
    /// Puts the classes that were never seen still below the best that was.
    void rule_out_motion(std::vector<float>& scores) const;
    [[nodiscard]] bool is_known_at_rest(const float* vector, std::size_t label) const;
};

}  // namespace gbhlfd
