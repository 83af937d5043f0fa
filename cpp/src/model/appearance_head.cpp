#include "model/appearance_head.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "recipe/json.hpp"

namespace gbhlfd {
namespace {

constexpr double most_look_frames = 64;
constexpr double most_look_seconds = 10;
constexpr double most_look_values = 16384;

AppearanceSource read_source(const std::string& text) {
    const Json object = parse_json(text);
    const auto number = [&](const char* key, double least, double most) {
        const auto value = object.at(key).get<double>();
        if (value < least || value > most) {
            throw ModelError("the model's appearance has '" + std::string(key) + "' out of range");
        }
        return value;
    };
    try {
        return {object.at("name").get<std::string>(),
                object.at("revision").get<std::string>(),
                object.at("digest").get<std::string>(),
                static_cast<int>(number("frames", 1, most_look_frames)),
                number("seconds", 0.01, most_look_seconds),
                static_cast<std::size_t>(number("size", 1, most_look_values))};
    } catch (const Json::exception&) {
        throw ModelError(
            "the model's appearance needs a name, revision, digest, frames, seconds and size");
    }
}

}  // namespace

AppearanceHead::AppearanceHead(const Archive& archive, std::size_t classes) {
    const auto entry = archive.metadata.find("appearance");
    if (entry == archive.metadata.end()) {
        return;
    }
    const std::size_t size = source_.emplace(read_source(entry->second)).size;
    mean_ = values_of(archive.tensors, "appearance.mean", {size});
    weights_ = values_of(archive.tensors, "appearance.weights", {classes, size});
    radius_ = *values_of(archive.tensors, "appearance.radius", {1});
    if (radius_ <= 0) {
        throw ModelError("the tensor 'appearance.radius' must be positive");
    }
}

void AppearanceHead::add_to(std::vector<float>& scores, const std::vector<float>& vector) const {
    if (!source_) {
        if (!vector.empty()) {
            throw ModelError("the model takes no appearance vector");
        }
        return;
    }
    const std::size_t size = source_->size;
    const auto is_finite = [](float value) { return std::isfinite(value); };
    if (vector.size() != size || !std::all_of(vector.begin(), vector.end(), is_finite)) {
        throw ModelError("the model needs a vector of " + std::to_string(size) +
                         " finite values from " + source_->name + ", and got " +
                         (vector.size() == size ? "others" : std::to_string(vector.size())));
    }
    // In double, because the mean may be far larger than what is left of a value without it.
    const auto centred = [&](std::size_t index) { return double{vector[index]} - mean_[index]; };
    double squares = 0;
    for (std::size_t index = 0; index < size; ++index) {
        squares += centred(index) * centred(index);
    }
    const double length = std::max<double>(std::sqrt(squares), radius_);
    for (std::size_t label = 0; label < scores.size(); ++label) {
        double sum = 0;
        for (std::size_t index = 0; index < size; ++index) {
            sum += weights_[label * size + index] * centred(index);
        }
        scores[label] += static_cast<float>(sum / length);
    }
}

}  // namespace gbhlfd
