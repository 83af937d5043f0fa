#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "field/band_eraser.hpp"
#include "field/flow.hpp"
#include "field/steady_light.hpp"
#include "frame/plane.hpp"
#include "frame/resampler.hpp"
#include "gbhlfd/recipe.hpp"

namespace gbhlfd {

/// A vector per pixel. Only HOG3D has `t`.
struct FieldPlanes {
    Plane x;
    Plane y;
    Plane t;
};

/// How much of a step is computed. At rest, all fields but HOG are taken to be zero. In a repeated
/// step, HOG is also taken to be as it was. A faint step is whole, but may show only noise.
enum class Step : std::uint8_t { whole, faint, at_rest, repeated };

constexpr bool has_motion(Step step) {
    return step == Step::whole || step == Step::faint;
}

/// The greatest length of a field's vectors. Flow has no such bound, so its votes are clamped.
float bound_of(Field component);

/// Computes all of a branch's fields from consecutive working frames, over one flow.
/// Octave 0 has the frame's size, and each further octave halves the one before.
class Fields {
  public:
    Fields(const Branch& branch, Size size, const FlowFunction& given_flow);

    void start(const Plane& frame);
    /// The fields then describe the step from the last frame to this one. `weights` may be empty.
    void advance(const Plane& frame, const Plane& weights, Step step = Step::whole);
    [[nodiscard]] Step step() const { return step_; }
    [[nodiscard]] bool has(Field component) const {
        return has_motion(step_) || (step_ == Step::at_rest && component == Field::hog);
    }

    [[nodiscard]] Size size(int octave) const { return octaves_[octave].size; }
    /// In a branch that follows, the last step's `live_area`. In others it has no width.
    [[nodiscard]] const Region& live() const { return live_; }
    [[nodiscard]] const FieldPlanes& planes(Field component, int octave) const;
    /// Octave 0 gives the plane that `advance` was given, which must still be there.
    [[nodiscard]] const Plane& weights(int octave) const {
        return octave == 0 ? *given_weights_ : octaves_[octave].weights;
    }

  private:
    struct Octave {
        Size size;
        Resampler from_finer;
        FieldPlanes flow;
        /// One entry for each of `components_`.
        std::vector<FieldPlanes> fields;
        Plane weights;
    };

    const Plane& in_even_light(const Plane& frame);
    void compute(const Plane& frame, const Plane& weights);
    void compute_at_full_size(Field component, const Plane& frame, FieldPlanes& out);
    static void halve(Resampler& filter, const FieldPlanes& in, FieldPlanes& out);

    bool steady_;
    bool follow_;
    Region live_;
    /// Every component but HOF, which is the flow itself.
    std::vector<Field> components_;
    std::vector<Octave> octaves_;
    std::optional<SteadyLight> light_;
    std::optional<BandEraser> bands_;
    std::unique_ptr<FlowStream> flow_;
    /// Whether the last frame that the flow saw is not `previous_`.
    bool flow_is_behind_ = false;
    Step step_ = Step::whole;
    std::optional<Resampler> forward_x_;
    std::optional<Resampler> forward_y_;
    const Plane* given_weights_ = nullptr;
    Plane previous_;
    Plane difference_;
    /// The length of the flow, if a field needs it.
    Plane speed_;
};

}  // namespace gbhlfd
