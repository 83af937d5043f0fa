#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "frame/plane.hpp"
#include "gbhlfd/model.hpp"

namespace gbhlfd {

/// Throws VideoError if the view is past a limit, or its regions cannot be told apart by name.
void check_view(const View& view);

/// Reads a model's `views`. Throws ModelError unless they are well formed.
std::vector<TrainingView> read_views(std::string_view json);

/// The same parts of the scene in a picture of another size. Throws VideoError if the view has any,
/// and the shapes differ.
View scaled_view(View view, Size from, Size to);

/// What to look at in a picture of this size: what was asked for, and for the rest what the model
/// learnt from, scaled. The result takes nothing more from a model.
/// Throws VideoError if what the model would add is for pictures of another shape.
View choose_view(const Model& model, View asked, Size picture, const WarningListener& warn);

/// The stage before all others. A stream's first frame settles its view, which then follows any
/// change of size.
class Viewer {
  public:
    Viewer(Model model, View asked, WarningListener warn);

    /// The frame without what is ignored. Throws VideoError unless every region fits in it.
    Frame masked(const Frame& frame);
    /// A masked frame as one of the view's regions sees it.
    [[nodiscard]] Frame cropped(Frame frame, std::size_t region) const;
    /// The same for a user of one region. Throws VideoError if the view has several.
    Frame only_region(const Frame& frame);
    /// The next frame is another stream's first.
    void reset() { started_ = false; }

    [[nodiscard]] const View& view() const { return view_; }

  private:
    void settle(const Frame& frame);
    void fit(Size size);

    Model model_;
    View asked_;
    WarningListener warn_;
    View chosen_;
    /// The size, and whether the frame had a crop, for which `chosen_` was chosen.
    std::optional<std::pair<Size, bool>> chosen_for_;
    /// `chosen_` at the size `fitted_to_`.
    View view_;
    std::optional<Size> fitted_to_;
    Masker masker_;
    bool started_ = false;
};

}  // namespace gbhlfd
