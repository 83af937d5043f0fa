#include "field/fields.hpp"

#include <algorithm>
#include <utility>

#include "field/brightened_flow.hpp"
#include "field/camera_motion.hpp"
#include "field/given_flow.hpp"
#include "field/live_area.hpp"
#include "field/reduced_flow.hpp"
#include "recipe/channels.hpp"
#include "simd/dispatch.hpp"

// GBH, HMG   gradient(frame t+1) - gradient(frame t), which is the gradient of their difference
// HOG        gradient(frame t)
// HOG3D      forward differences of frame t along x, y and t
// HOF        the flow from t to t+1
// MBHx, MBHy the gradient of the flow's x and y component
// Outline    gradient(frame t) at twice its angle, so that dark on light is as light on dark, and
//            with the length |flow| sqrt(|gradient|), so that only the edges that move count
// Silhouette the gradient of |flow|
namespace gbhlfd {
namespace {

Taps forward_difference(int count) {
    return {count, count, [count](int output, const Taps::Add& add) {
                add(std::min(output + 1, count - 1), 1);
                add(output, -1);
            }};
}

void gradient(const Plane& in, FieldPlanes& out) {
    simd::kernels().image.gradient(in, out.x, out.y);
}

}  // namespace

float bound_of(Field component) {
    constexpr float root_two = 1.4143F;
    switch (component) {
        case Field::gbh:
        case Field::hmg:
            return 510 * root_two;
        case Field::hog:
        case Field::hog3d:
            return 255 * root_two;
        case Field::outline:
            return 128;
        default:
            return 32;
    }
}

Fields::Fields(const Branch& branch, Size size, const FlowFunction& given_flow)
    : steady_(branch.steady),
      follow_(branch.follow),
      octaves_(level_count(branch)),
      previous_(size) {
    for (const Field field : branch.fields) {
        for (const Field component : components_of(field)) {
            if (component != Field::hof &&
                std::count(components_.begin(), components_.end(), component) == 0) {
                components_.push_back(component);
            }
        }
        if (field == Field::gbh || field == Field::hmg) {
            difference_ = Plane(size);
        }
        if (field == Field::outline || field == Field::silhouette) {
            speed_ = Plane(size);
        }
        if (field == Field::hog3d) {
            forward_x_.emplace(forward_difference(size.width),
                               Taps::resize(size.height, size.height));
            forward_y_.emplace(Taps::resize(size.width, size.width),
                               forward_difference(size.height));
        }
    }
    if (branch.steady_light) {
        light_.emplace(size);
        bands_.emplace(size);
    }
    if (std::any_of(branch.fields.begin(), branch.fields.end(), needs_flow)) {
        flow_ = make_reduced_flow(size, branch.flow_scale, [&](Size reduced) {
            if (is_given(branch.flow)) {
                return make_given_flow(given_flow);
            }
            auto flow = make_flow_stream(branch.flow, reduced);
            return branch.brighten ? make_brightened_flow(reduced, std::move(flow))
                                   : std::move(flow);
        });
    }
    for (std::size_t index = 0; index < octaves_.size(); ++index) {
        Octave& octave = octaves_[index];
        if (index > 0) {
            octave.from_finer = Resampler::halve(size);
            size = size.halved();
        }
        octave.size = size;
        const auto plane_if = [size](bool wanted) { return wanted ? Plane(size) : Plane(); };
        octave.flow = {plane_if(flow_ != nullptr), plane_if(flow_ != nullptr), {}};
        octave.weights = plane_if(index > 0 && branch.weighting != Weighting::none);
        for (const Field component : components_) {
            octave.fields.push_back(
                {Plane(size), Plane(size), plane_if(component == Field::hog3d)});
        }
    }
}

const FieldPlanes& Fields::planes(Field component, int octave) const {
    if (component == Field::hof) {
        return octaves_[octave].flow;
    }
    const auto found = std::find(components_.begin(), components_.end(), component);
    return octaves_[octave].fields[found - components_.begin()];
}

void Fields::start(const Plane& frame) {
    previous_ = frame;
    flow_is_behind_ = true;
    if (light_ && bands_) {
        light_->reset();
        bands_->reset();
    }
}

void Fields::compute_at_full_size(Field component, const Plane& frame, FieldPlanes& out) {
    if (component == Field::hog) {
        gradient(previous_, out);
    } else if (component == Field::outline) {
        gradient(previous_, out);
        simd::kernels().image.outline(speed_, out.x, out.y);
    } else if (component == Field::silhouette) {
        gradient(speed_, out);
    } else if (component == Field::hog3d && forward_x_ && forward_y_) {
        forward_x_->apply(previous_, out.x);
        forward_y_->apply(previous_, out.y);
        mix({{1, frame}, {-1, previous_}}, out.t);
    } else {
        mix({{1, frame}, {-1, previous_}}, difference_);
        gradient(difference_, out);
    }
}

void Fields::halve(Resampler& filter, const FieldPlanes& in, FieldPlanes& out) {
    for (const auto plane : {&FieldPlanes::x, &FieldPlanes::y, &FieldPlanes::t}) {
        if ((out.*plane).width() > 0) {
            filter.apply(in.*plane, out.*plane);
        }
    }
}

const Plane& Fields::in_even_light(const Plane& frame) {
    if (!light_ || !bands_) {
        return frame;  // NOLINT(*-return-const-ref-from-parameter): it must not cost a copy.
    }
    const Plane& steadied = light_->steadied(previous_, frame);
    if (!light_->had_bands()) {
        bands_->reset();
        return steadied;
    }
    flow_is_behind_ = true;
    return bands_->erase(previous_, steadied, light_->row_gains(), light_->column_gains());
}

void Fields::advance(const Plane& frame, const Plane& weights, Step step) {
    step_ = step;
    if (step == Step::repeated) {
        start(frame);
        return;
    }
    const bool at_rest = step == Step::at_rest;
    const Plane& steadied = in_even_light(frame);
    live_ = follow_ && !at_rest ? live_area(previous_, steadied) : Region{};
    compute(steadied, weights);
    // The next step starts from the frame as it was, in its own light.
    flow_is_behind_ = at_rest || &steadied != &frame;
    previous_ = frame;
}

void Fields::compute(const Plane& frame, const Plane& weights) {
    Octave& finest = octaves_.front();
    if (flow_ && has_motion(step_)) {
        if (flow_is_behind_) {
            flow_->start(previous_);
        }
        flow_->advance(frame, finest.flow.x, finest.flow.y);
        if (steady_) {
            const Region area = at_least_square(live_, finest.size);
            subtract_camera_motion(finest.flow.x, area);
            subtract_camera_motion(finest.flow.y, area);
        }
        simd::kernels().image.lengths(finest.flow.x, finest.flow.y, speed_);
    }
    given_weights_ = &weights;
    const Octave* finer = nullptr;
    for (Octave& octave : octaves_) {
        if (finer != nullptr) {
            halve(octave.from_finer, finer->flow, octave.flow);
            if (weights.width() > 0) {
                octave.from_finer.apply(finer == &finest ? weights : finer->weights,
                                        octave.weights);
            }
        }
        for (std::size_t index = 0; index < components_.size(); ++index) {
            const Field component = components_[index];
            FieldPlanes& out = octave.fields[index];
            if (!has(component)) {
                continue;
            }
            if (component == Field::mbhx || component == Field::mbhy) {
                gradient(component == Field::mbhx ? octave.flow.x : octave.flow.y, out);
            } else if (finer != nullptr) {
                halve(octave.from_finer, finer->fields[index], out);
            } else {
                compute_at_full_size(component, frame, out);
            }
        }
        finer = &octave;
    }
}

}  // namespace gbhlfd
