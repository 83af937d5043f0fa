#include "encode/codebooks.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "pool/pooler.hpp"
#include "simd/dispatch.hpp"

namespace gbhlfd {
namespace {

Mixture read_mixture(const Tensors& tensors, const ChannelSpec& spec, const Branch& branch) {
    const auto words = static_cast<std::size_t>(branch.words);
    const int choosing = spec.word_dimensions > 0 ? spec.word_dimensions : spec.dimensions;
    const auto rows = [&](const char* name, int dimensions) {
        return values_of(tensors, spec.name + name, {words, static_cast<std::size_t>(dimensions)});
    };
    const bool fisher = branch.encoding == Encoding::fisher;
    Mixture mixture(
        branch.words, choosing,
        fisher ? values_of(tensors, spec.name + ".weights", {words}) : nullptr,
        rows(".means", choosing), fisher ? rows(".variances", choosing) : nullptr,
        {static_cast<float>(branch.temperature), static_cast<float>(branch.posterior_floor)});
    if (spec.word_dimensions > 0) {
        mixture.set_residuals(spec.dimensions, rows(".residual_means", spec.dimensions),
                              rows(".residual_variances", spec.dimensions));
    }
    return mixture;
}

std::vector<float> read_parity(const Tensors& tensors, const ChannelSpec& spec) {
    std::vector<float> signs(spec.dimensions);
    const float* parity = values_of(tensors, spec.name + ".parity", {signs.size()});
    std::transform(parity, parity + signs.size(), signs.begin(),
                   [](float value) { return value < 0 ? -1.0F : 1.0F; });
    return signs;
}

}  // namespace

Codebooks::Codebooks(Recipe recipe, const Tensors& tensors) : recipe_(std::move(recipe)) {
    recipe_.validate();
    for (const ChannelSpec& spec : channels_of(recipe_)) {
        const Branch& branch = recipe_.branches[spec.branch];
        const auto inputs = static_cast<std::size_t>(spec.descriptor_values);
        const auto outputs = static_cast<std::size_t>(spec.dimensions);
        const float* matrix = values_of(tensors, spec.name + ".projection", {inputs, outputs});
        Panels projection(spec.descriptor_values, spec.dimensions);
        for (int input = 0; input < spec.descriptor_values; ++input) {
            for (int output = 0; output < spec.dimensions; ++output) {
                projection.at(input, output) = *matrix++;
            }
        }
        simd::Aligned<float> offset(simd::padded(spec.dimensions));
        std::copy_n(values_of(tensors, spec.name + ".offset", {outputs}), outputs, offset.begin());
        const Normalisation normalisation{false, static_cast<float>(branch.power), branch.word_norm,
                                          static_cast<float>(spec.weight)};
        channels_.push_back({std::move(projection), std::move(offset),
                             read_mixture(tensors, spec, branch), normalisation, vector_size_,
                             recipe_.mirror ? read_parity(tensors, spec) : std::vector<float>()});
        if (skips_rest(recipe_) && spec.field != Field::hog) {
            of_motion_.emplace_back(vector_size_, spec.encoded_values);
        }
        vector_size_ += spec.encoded_values;
    }
}

Codebooks::Scratch Codebooks::make_scratch() const {
    Scratch scratch;
    for (const Channel& channel : channels_) {
        channel.mixture.reserve(scratch.mixture);
        scratch.projected.resize(
            std::max(scratch.projected.size(), batch_rows * channel.offset.size()));
    }
    return scratch;
}

std::vector<Statistics> Codebooks::empty_statistics() const {
    std::vector<Statistics> all;
    all.reserve(channels_.size());
    for (const Channel& channel : channels_) {
        all.push_back(channel.mixture.empty_statistics());
    }
    return all;
}

void Codebooks::accumulate(int channel, simd::RowsView rows, Scratch& scratch,
                           Statistics& statistics) const {
    const Channel& book = channels_[channel];
    float* projected = scratch.projected.data();
    simd::kernels().encode.project(rows, book.projection.view(), book.offset.data(), projected);
    book.mixture.accumulate(
        {projected, static_cast<std::ptrdiff_t>(book.offset.size()), rows.count}, scratch.mixture,
        statistics);
}

void Codebooks::encode(std::size_t channel, const Statistics& statistics, float* vector) const {
    const Channel& book = channels_[channel];
    write_super_vector(book.mixture, statistics, book.normalisation, vector + book.start);
}

void Codebooks::put_to_rest(float* vector) const {
    for (const auto& [start, size] : of_motion_) {
        std::fill_n(vector + start, size, 0.F);
    }
}

void Codebooks::mirror(const float* vector, float* image) const {
    for (const Channel& book : channels_) {
        // Each word swaps with its twin, half the words away. Second moments keep their sign.
        const std::size_t half = book.mixture.words() / 2 * book.parity.size();
        const std::size_t end = book.start + super_vector_size(book.mixture);
        for (std::size_t at = book.start; at < end; at += 2 * half) {
            std::rotate_copy(vector + at, vector + at + half, vector + at + 2 * half, image + at);
        }
        for (float* word = image + book.start; word < image + book.start + 2 * half;
             word += book.parity.size()) {
            std::transform(book.parity.begin(), book.parity.end(), word, word, std::multiplies<>());
        }
    }
}

}  // namespace gbhlfd
