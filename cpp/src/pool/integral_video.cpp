#include "gbhlfd/integral_video.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "frame/geometry.hpp"
#include "gbhlfd/errors.hpp"
#include "pool/integral_planes.hpp"
#include "simd/dispatch.hpp"

namespace gbhlfd {

struct IntegralVideo::State {
    Size size;
    int history;
    std::int64_t largest_box;
    IntegralPlanes planes;
    FieldPlanes field{};
    std::int64_t length = 0;
};

IntegralVideo::IntegralVideo(int width, int height, int history, float bound,
                             std::int64_t largest_box) {
    constexpr int most = 1 << 16;
    if (std::min({width, height, history}) < 1 || std::max({width, height, history}) > most ||
        !(bound >= 1e-12F && bound <= 1e12F) || largest_box < 0) {
        throw VideoError(
            "an integral video needs a width, height and history from 1 to 65536, "
            "and a bound from 1e-12 to 1e12");
    }
    const std::int64_t whole = std::int64_t{width} * height * history;
    const std::int64_t largest = largest_box == 0 ? whole : std::min(largest_box, whole);
    const Size size{width, height};
    state_ = std::make_unique<State>(
        State{size, history, largest, IntegralPlanes(size, 1, history + 1, bound, largest)});
}

IntegralVideo::IntegralVideo(IntegralVideo&& other) noexcept = default;
IntegralVideo& IntegralVideo::operator=(IntegralVideo&& other) noexcept = default;
IntegralVideo::~IntegralVideo() = default;

void IntegralVideo::push(const Image& x, const Image& y) {
    for (const Image* component : {&x, &y}) {
        check_image(*component, "the field");
        if (Size{component->width, component->height} != state_->size) {
            throw VideoError("the field does not have the integral video's size");
        }
    }
    state_->field.x.assign(x);
    state_->field.y.assign(y);
    state_->planes.add(state_->field, {});
    state_->planes.take_plane();
    ++state_->length;
}

std::int64_t IntegralVideo::length() const {
    return state_->length;
}

std::array<float, 8> IntegralVideo::histogram(const Box& box) const {
    const State& state = *state_;
    const std::int64_t oldest = std::max<std::int64_t>(0, state.length - state.history);
    if (std::min({box.x, box.y, box.width, box.height, box.length}) < 0 || box.t < oldest ||
        box.width > state.size.width - box.x || box.height > state.size.height - box.y ||
        box.length > state.length - box.t) {
        throw VideoError("the box is not inside the frame and the kept fields, " +
                         std::to_string(oldest) + " up to " + std::to_string(state.length));
    }
    if (std::int64_t{box.width} * box.height * box.length > state.largest_box) {
        throw VideoError("the box is larger than largest_box, " +
                         std::to_string(state.largest_box));
    }
    const auto age = static_cast<int>(state.length - box.t);
    const std::array corners{state.planes.node(age, box.x, box.y),
                             state.planes.node(age - box.length, box.x, box.y)};
    std::array<float, 8> sums{};
    const simd::Grid one_cell{1, 1, std::ptrdiff_t{box.width} * simd::bins,
                              box.height * state.planes.row_stride()};
    simd::kernels().pool.pool_grid(corners.data(), one_cell, sums.data());
    for (float& sum : sums) {
        sum /= state.planes.scale();
    }
    return sums;
}

}  // namespace gbhlfd
