#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "gbhlfd/export.hpp"
#include "gbhlfd/frame.hpp"
#include "gbhlfd/model.hpp"
#include "gbhlfd/pieces.hpp"

// The stages that a Detector is made of. Each hands what it makes to a listener:
//   frames -> BlockEncoder -> WindowEncoder -> WindowScorer -> Segmenter (segmenter.hpp)
namespace gbhlfd {

class ExtractionSink;

/// About a fifth of a second of a stream. `last_frame` is the last frame inside it.
struct Block {
    double start = 0;
    double end = 0;
    std::int64_t first_frame = 0;
    std::int64_t last_frame = 0;
    /// Whether anything moved in it or, from the WindowEncoder on, in its window.
    bool moved = false;
    /// True if a gap or the end of the stream follows.
    bool ends_run = false;
    /// The share of its frames in which something moved.
    float activity = 0;
    /// Where the subject was, in the upright picture. It has no width if none was seen.
    Region box = {};
};

/// Borrowed numbers, which last for one call.
struct Values {
    const float* data = nullptr;
    std::size_t size = 0;
};

using BlockListener = std::function<void(const Block& block, Values values)>;

/// Turns frames into each block's statistics. They add up: the sum over any blocks describes those
/// blocks together. A block without descriptors has no values.
class GBHLFD_API BlockEncoder {
  public:
    /// `flow` is needed only by a model whose flow the core does not compute. `observer` is for
    /// the library's own use.
    BlockEncoder(const WindowPlan& plan, BlockListener listener, FlowFunction flow = nullptr,
                 ExtractionSink* observer = nullptr);
    BlockEncoder(BlockEncoder&& other) noexcept;
    BlockEncoder& operator=(BlockEncoder&& other) noexcept;
    BlockEncoder(const BlockEncoder&) = delete;
    BlockEncoder& operator=(const BlockEncoder&) = delete;
    ~BlockEncoder();

    /// Drops the stream in progress, and expects the frame at which a Cut is entered.
    void enter(const ClockState& clock);
    /// Times must increase. Without `frame_number`, frames are counted.
    void push(const Frame& frame, double seconds,
              std::optional<std::int64_t> frame_number = std::nullopt);
    /// Hands over the remaining blocks, and is then ready for another stream.
    /// With `refuse_short`, throws VideoError if no run of frames was long enough for a patch.
    void finish(bool refuse_short = false);

  private:
    class State;
    std::unique_ptr<State> state_;
};

/// Turns blocks' statistics into one vector per block, which describes the window around it.
class GBHLFD_API WindowEncoder {
  public:
    WindowEncoder(const WindowPlan& plan, BlockListener listener);
    WindowEncoder(WindowEncoder&& other) noexcept;
    WindowEncoder& operator=(WindowEncoder&& other) noexcept;
    WindowEncoder(const WindowEncoder&) = delete;
    WindowEncoder& operator=(const WindowEncoder&) = delete;
    ~WindowEncoder();

    /// Throws Error unless the statistics are of the plan's codebooks.
    void push(const Block& block, Values statistics);

  private:
    class State;
    std::unique_ptr<State> state_;
};

/// Turns a window's vector into each class's raw score, from 0 to 1.
class GBHLFD_API WindowScorer {
  public:
    /// Throws ModelError if the model has an `appearance()` and there is no function for it.
    /// `region` is only passed on to that function.
    WindowScorer(const Model& model, BlockListener listener,
                 AppearanceFunction appearance = nullptr, std::size_t region = 0);
    WindowScorer(WindowScorer&& other) noexcept;
    WindowScorer& operator=(WindowScorer&& other) noexcept;
    WindowScorer(const WindowScorer&) = delete;
    WindowScorer& operator=(const WindowScorer&) = delete;
    ~WindowScorer();

    /// Throws Error unless the vector has the model's length.
    void push(const Block& block, Values vector);

  private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gbhlfd
