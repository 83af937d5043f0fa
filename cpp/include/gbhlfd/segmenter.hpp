#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gbhlfd/export.hpp"
#include "gbhlfd/model.hpp"
#include "gbhlfd/stages.hpp"

namespace gbhlfd {

/// One action, from `start` to `end` in seconds. `end_frame` is the last frame inside it.
struct Segment {
    double start = 0;
    double end = 0;
    std::string label;
    /// The mean of its smoothed scores, from 0 to 1.
    float score = 0;
    std::int64_t start_frame = 0;
    std::int64_t end_frame = 0;
    /// Where it happened, in the upright picture.
    std::optional<Region> box = std::nullopt;
    /// The name of its region, which a Detector fills in. Empty if that has none.
    std::string region = {};
};

/// Each class's score, from 0 to 1, for the block from `start` to `end`.
struct WindowScores {
    double start = 0;
    double end = 0;
    std::vector<float> raw;
    std::vector<float> smoothed;
    std::string region = {};
};

using WindowListener = std::function<void(const WindowScores&)>;

/// Puts raw scores in context, smooths them, and joins their blocks into segments. It is cheap, so
/// scores that were kept can be run through it again with another threshold.
class GBHLFD_API Segmenter {
  public:
    /// Throws Error unless the threshold is between 0 and 1.
    Segmenter(const SegmentRules& rules, float threshold, WindowListener on_window = nullptr);
    Segmenter(Segmenter&& other) noexcept;
    Segmenter& operator=(Segmenter&& other) noexcept;
    Segmenter(const Segmenter&) = delete;
    Segmenter& operator=(const Segmenter&) = delete;
    ~Segmenter();

    /// Throws Error unless there is one score from 0 to 1 per class.
    void push(const Block& block, Values scores);
    /// The segments that have ended since the last call to `forget`.
    [[nodiscard]] const std::vector<Segment>& ended() const;
    void forget();
    /// The segments that have begun and are sure to be among the ended ones, each as if it ended at
    /// the last block that was judged. There is at most one of each class.
    [[nodiscard]] const std::vector<Segment>& ongoing() const;

    /// The most seconds of blocks from the end of a class's segment until it is complete.
    [[nodiscard]] double delay(std::size_t class_index) const;

  private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace gbhlfd
