#include "model/scorer.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "simd/dispatch.hpp"

namespace gbhlfd {

Scorer::Scorer(const Tensors& tensors, std::size_t inputs, std::size_t classes) {
    const auto read_layer = [&](const std::string& name, std::size_t outputs) {
        return Layer{values_of(tensors, name + ".weights", {outputs, inputs}),
                     values_of(tensors, name + ".bias", {outputs}), inputs, outputs};
    };
    if (const auto bias = tensors.find("hidden.bias"); bias != tensors.end()) {
        hidden_ = read_layer("hidden", bias->second.values.size());
        inputs = hidden_.outputs;
    }
    output_ = read_layer("output", classes);
    if (hidden_.outputs == 0 && tensors.count("output.either_way") > 0) {
        const float* flags = values_of(tensors, "output.either_way", {classes});
        const bool is_used = std::any_of(flags, flags + classes, [](float on) { return on != 0; });
        output_.either_way = is_used ? flags : nullptr;
    }
}

void Scorer::Layer::apply(const float* in, const float* image, std::vector<float>& out) const {
    const auto dot = simd::kernels().encode.dot;
    out.resize(outputs);
    for (std::size_t unit = 0; unit < outputs; ++unit) {
        const float* row = weights + unit * inputs;
        float sum = dot(row, in, inputs);
        if (image != nullptr && either_way != nullptr && either_way[unit] != 0) {
            sum = std::max(sum, dot(row, image, inputs));
        }
        out[unit] = bias[unit] + sum;
    }
}

void Scorer::score(const float* vector, const float* image, std::vector<float>& hidden,
                   std::vector<float>& scores) const {
    hidden_.apply(vector, nullptr, hidden);
    for (float& unit : hidden) {
        unit = std::tanh(unit);
    }
    output_.apply(hidden.empty() ? vector : hidden.data(), image, scores);
}

Scorer::Linear Scorer::linearised(const float* vector, std::size_t label) const {
    const float* row = output_.weights + label * output_.inputs;
    if (hidden_.outputs == 0) {
        return {{row, row + output_.inputs},
                output_.bias[label],
                needs_mirror_image() && output_.either_way[label] != 0};
    }
    Linear linear{std::vector<float>(hidden_.inputs), output_.bias[label]};
    std::vector<float> sums;
    hidden_.apply(vector, nullptr, sums);
    for (std::size_t unit = 0; unit < sums.size(); ++unit) {
        const float gain = row[unit] * (sums[unit] == 0 ? 1 : std::tanh(sums[unit]) / sums[unit]);
        linear.bias += gain * hidden_.bias[unit];
        for (std::size_t input = 0; input < hidden_.inputs; ++input) {
            linear.weights[input] += gain * hidden_.weights[unit * hidden_.inputs + input];
        }
    }
    return linear;
}

std::vector<float> softmax(const std::vector<float>& scores, float sharpness) {
    const float best = *std::max_element(scores.begin(), scores.end());
    std::vector<float> shares;
    double total = 0;
    for (const float score : scores) {
        total += shares.emplace_back(std::exp(sharpness * (score - best)));
    }
    for (float& share : shares) {
        share = static_cast<float>(share / total);
    }
    return shares;
}

}  // namespace gbhlfd
