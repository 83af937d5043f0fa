#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "gbhlfd/export.hpp"
#include "gbhlfd/frame.hpp"
#include "gbhlfd/model.hpp"
#include "gbhlfd/rate_watch.hpp"
#include "gbhlfd/segmenter.hpp"

namespace gbhlfd {

struct DetectOptions {
    /// The smoothed score that a segment must reach.
    float threshold = 0.5F;
    WindowListener on_window = nullptr;
    /// Needed only by a model whose flow the core does not compute.
    FlowFunction flow = nullptr;
    /// Makes `finish` throw VideoError, as a Recognizer does, if the stream was too short to judge.
    bool refuse_short = false;
    /// Told when frames come too slowly for the model, and again when that is over.
    std::function<void(const SparseStretch&)> on_sparse = nullptr;
    /// The regions and masks. By default they are the model's, in pictures of the size it knows.
    View view = {};
    /// Told when the model's regions or masks do not suit the picture.
    WarningListener on_warning = nullptr;
    /// The model's `segment_rules()`, with any class's threshold, least bout or gap changed.
    std::optional<SegmentRules> rules = std::nullopt;
    /// Needed only by a model with an `appearance()`.
    AppearanceFunction appearance = nullptr;
};

/// Turns a stream of any length into a timeline for each region, in constant memory, by joining the
/// stages of stages.hpp. Use one detector per thread.
class GBHLFD_API Detector {
  public:
    explicit Detector(const Model& model, const DetectOptions& options = {});
    Detector(Detector&& other) noexcept;
    Detector& operator=(Detector&& other) noexcept;
    Detector(const Detector&) = delete;
    Detector& operator=(const Detector&) = delete;
    ~Detector();

    /// Returns the segments that have now ended; the list lasts until the next call. Times must
    /// increase. Without `frame_number`, frames are counted.
    const std::vector<Segment>& push(const Frame& frame, double seconds,
                                     std::optional<std::int64_t> frame_number = std::nullopt);
    /// Returns the remaining segments, and is then ready for another stream.
    const std::vector<Segment>& finish();
    /// The segments that have begun and not ended, as far as they are known: at most one for each
    /// class and region. `push` or `finish` will return each, and the list lasts until either is
    /// called.
    [[nodiscard]] const std::vector<Segment>& ongoing() const;

    /// The longest time from a segment's end until it is returned, in seconds at the model's rate.
    [[nodiscard]] double delay() const;
    /// The same for one class.
    [[nodiscard]] double delay(std::size_t class_index) const;
    /// What is looked at, which a stream's first frame settles.
    [[nodiscard]] const View& view() const;

  private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace gbhlfd
