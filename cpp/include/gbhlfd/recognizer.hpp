#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gbhlfd/export.hpp"
#include "gbhlfd/frame.hpp"
#include "gbhlfd/model.hpp"

namespace gbhlfd {

/// Both lists are in the order of Model::classes().
struct Result {
    std::string label;
    int class_index = 0;
    std::vector<float> probabilities;
    std::vector<float> scores;
};

/// Gives one label to a whole clip. Use one recognizer per thread.
class GBHLFD_API Recognizer {
  public:
    /// `flow` is needed only by a model whose flow the core does not compute. `view` and
    /// `on_warning` are as in DetectOptions, but `push` throws VideoError for several regions.
    explicit Recognizer(const Model& model, FlowFunction flow = nullptr, View view = {},
                        WarningListener on_warning = nullptr);
    Recognizer(Recognizer&& other) noexcept;
    Recognizer& operator=(Recognizer&& other) noexcept;
    Recognizer(const Recognizer&) = delete;
    Recognizer& operator=(const Recognizer&) = delete;
    ~Recognizer();

    /// Times must increase. Throws VideoError for a bad frame, which then counts as never pushed.
    void push(const Frame& frame, double seconds);
    /// Ends the clip, and is then ready for another. Throws VideoError if it was too short.
    /// A model with an `appearance()` needs that vector of the clip, or else throws ModelError.
    Result finish(const std::vector<float>& appearance = {});
    /// Drops the clip in progress.
    void reset();

  private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gbhlfd
