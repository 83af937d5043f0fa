#pragma once

#include <utility>
#include <vector>

#include "encode/super_vector.hpp"
#include "encode/tensor.hpp"
#include "recipe/channels.hpp"

namespace gbhlfd {

/// A recipe with the projection and the mixture of each of its channels. It never changes, so
/// threads may share it.
class Codebooks {
  public:
    struct Scratch {
        simd::Aligned<float> projected;
        Mixture::Scratch mixture;
    };

    /// Throws ModelError unless the tensors fit the recipe.
    Codebooks(Recipe recipe, const Tensors& tensors);

    [[nodiscard]] const Recipe& recipe() const { return recipe_; }
    [[nodiscard]] std::size_t vector_size() const { return vector_size_; }
    [[nodiscard]] Scratch make_scratch() const;
    /// One per channel.
    [[nodiscard]] std::vector<Statistics> empty_statistics() const;

    /// Projects a batch of descriptors and adds it to the channel's statistics.
    void accumulate(int channel, simd::RowsView rows, Scratch& scratch,
                    Statistics& statistics) const;
    /// Writes the channel's stretch of the whole vector.
    void encode(std::size_t channel, const Statistics& statistics, float* vector) const;
    /// As the function of that name, with indices into the whole vector.
    template <typename Take>
    void for_each_sum(std::size_t channel, const Statistics& statistics, Take take) const {
        const Channel& book = channels_[channel];
        gbhlfd::for_each_sum(book.mixture, statistics,
                             [&](std::size_t index, float sum) { take(book.start + index, sum); });
    }
    /// For a vector in which nothing moved. Its motion is noise, which normalising has made as long
    /// as any action. If the recipe skips rest, this leaves what a scene at rest would have given.
    void put_to_rest(float* vector) const;
    /// Writes the vector that the mirrored video would give. The recipe must have `mirror`.
    void mirror(const float* vector, float* image) const;

  private:
    struct Channel {
        Panels projection;
        simd::Aligned<float> offset;
        Mixture mixture;
        Normalisation normalisation;
        std::size_t start;
        std::vector<float> parity;
    };

    Recipe recipe_;
    std::vector<Channel> channels_;
    /// The start and the size of each stretch that is zero at rest.
    std::vector<std::pair<std::size_t, std::size_t>> of_motion_;
    std::size_t vector_size_ = 0;
};

}  // namespace gbhlfd
