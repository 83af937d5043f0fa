#include "pool/patch_context.hpp"

#include <algorithm>
#include <cmath>

namespace gbhlfd {
namespace {

/// Keeps the logarithm and the weights finite where nothing moves.
constexpr float least_motion = 1e-4F;
/// In squared pixels, so that one small moving thing is not magnified without limit.
constexpr double least_variance = 25;

}  // namespace

// For patches i with centre p_i and mean motion m_i, which all end at the same field:
//
//     centre    c = sum(m_i^2 p_i) / sum(m_i^2)
//     variance  v = sum(m_i^2 |p_i - c|^2) / sum(m_i^2)
//     context_i   = ((p_i - c) / sqrt(v + least_variance), log size_i, log length_i, log m_i)
void PatchContext::measure(const std::vector<Patch>& patches, const MotionMeter* motion) {
    values_.clear();
    double total = 0;
    double sum_x = 0;
    double sum_y = 0;
    double sum_squares = 0;
    for (const Patch& patch : patches) {
        const auto size = static_cast<float>(patch.size);
        const float x = static_cast<float>(patch.x) + size / 2;
        const float y = static_cast<float>(patch.y) + size / 2;
        const float strength = (motion != nullptr ? motion->in(patch) : 0) + least_motion;
        values_.push_back(
            {x, y, std::log(size), std::log(static_cast<float>(patch.length)), std::log(strength)});
        const double weight = double{strength} * strength;
        total += weight;
        sum_x += weight * x;
        sum_y += weight * y;
        sum_squares += weight * (x * x + y * y);
    }
    if (patches.empty()) {
        return;
    }
    const double centre_x = sum_x / total;
    const double centre_y = sum_y / total;
    const double variance = sum_squares / total - centre_x * centre_x - centre_y * centre_y;
    const double gain = 1 / std::sqrt(std::max(variance, 0.0) + least_variance);
    for (auto& values : values_) {
        values[0] = static_cast<float>((values[0] - centre_x) * gain);
        values[1] = static_cast<float>((values[1] - centre_y) * gain);
    }
}

}  // namespace gbhlfd
