#include "model/familiarity.hpp"

#include <algorithm>
#include <cmath>

#include "simd/dispatch.hpp"

namespace gbhlfd {
namespace {

constexpr float steepness = 10;

}  // namespace

Familiarity::Prototypes::Prototypes(const Tensors& tensors, const char* name, std::size_t inputs,
                                    std::size_t classes)
    : rows(classes), used(inputs) {
    const float* row =
        tensors.count(name) > 0 ? values_of(tensors, name, {classes, inputs}) : nullptr;
    for (std::size_t label = 0; row != nullptr && label < classes; ++label, row += inputs) {
        const bool is_blank =
            std::all_of(row, row + inputs, [](float value) { return value == 0; });
        rows[label] = is_blank ? nullptr : row;
        std::transform(row, row + inputs, used.begin(), used.begin(),
                       [](float value, float so_far) { return value != 0 ? 1 : so_far; });
    }
}

Familiarity::Familiarity(const Tensors& tensors, const Codebooks& codebooks, std::size_t classes)
    : codebooks_(&codebooks),
      moving_(tensors, "prototypes.moving", codebooks.vector_size(), classes),
      still_(tensors, "prototypes.still", codebooks.vector_size(), classes) {}

void Familiarity::look_at(const float* vector, bool moved, Gist& gist) const {
    const std::vector<float>& used = (moved ? moving_ : still_).used;
    const std::size_t size = used.size();
    gist.values.resize(size);
    float* values = gist.values.data();
    if (codebooks_->recipe().mirror) {
        codebooks_->mirror(vector, values);
    } else {
        std::copy_n(vector, size, values);
    }
    for (std::size_t index = 0; index < size; ++index) {
        values[index] = used[index] * (vector[index] + values[index]);
    }
    gist.length = std::sqrt(simd::kernels().encode.dot(values, values, size));
    gist.moved = moved;
}

float Familiarity::doubt(const Gist& gist, std::size_t label) const {
    const float* prototype = (gist.moved ? moving_ : still_).rows[label];
    if (prototype == nullptr) {
        return 0;
    }
    const float product =
        simd::kernels().encode.dot(prototype, gist.values.data(), gist.values.size());
    return steepness * std::max(1 - (gist.length > 0 ? product / gist.length : 0), 0.F);
}

}  // namespace gbhlfd
