#pragma once

#include <cstdint>
#include <vector>

#include "encode/word_distances.hpp"
#include "gbhlfd/recipe.hpp"

namespace gbhlfd {

/// Sums over descriptors, per word, with posterior q and z = (x - mean) / deviation. They add up:
/// the statistics of a window are the sum of its blocks'.
class Statistics {
  public:
    Statistics(int words, int dimensions, Encoding encoding);

    void clear();
    void add(const Statistics& other);

    /// The sum of q.
    [[nodiscard]] float mass(int word) const { return values_[word]; }
    /// The sum of q z.
    [[nodiscard]] const float* first(int word) const { return &values_[first_ + word * stride_]; }
    /// The sum of q z^2. VLAD has none.
    [[nodiscard]] const float* second(int word) const { return &values_[second_ + word * stride_]; }
    [[nodiscard]] std::int64_t count() const { return count_; }

    /// Packed, the sums and then the count are plain floats, which still add up.
    [[nodiscard]] std::size_t packed_size() const { return values_.size() + simd::widest; }
    /// Returns the end of what it wrote.
    float* pack(float* out) const;
    void add_packed(const float* packed);

  private:
    friend class Mixture;

    std::size_t stride_;
    std::size_t first_;
    std::size_t second_;
    simd::Aligned<float> values_;
    std::int64_t count_ = 0;
};

std::size_t packed_size(const std::vector<Statistics>& channels);

/// Statistics over any number of descriptors. Floats stop growing once what is added is ten million
/// times smaller, so recent sums are kept apart from the total.
class LongStatistics {
  public:
    explicit LongStatistics(const Statistics& empty) : recent_(empty), total_(empty) {}

    /// Where the next batch goes.
    Statistics& recent();
    const Statistics& total();
    void clear();

  private:
    void carry();

    Statistics recent_;
    Statistics total_;
};

/// The words of a codebook: a Gaussian mixture with diagonal covariances, or VLAD's centres.
class Mixture {
  public:
    /// Room for one batch.
    struct Scratch {
        simd::Aligned<float> distances;
        std::vector<simd::Assignment> assignments;
    };

    /// `means` and `variances` have one row per word. Without `weights` and `variances`, each
    /// descriptor goes whole to its nearest mean. Throws ModelError for values out of range.
    Mixture(int words, int dimensions, const float* weights, const float* means,
            const float* variances, simd::Softness softness);

    /// Measures z from other Gaussians than those that give the posteriors. They may have further
    /// dimensions, which then play no part in choosing a word.
    void set_residuals(int dimensions, const float* means, const float* variances);

    [[nodiscard]] int words() const { return words_; }
    [[nodiscard]] int dimensions() const { return dimensions_; }
    [[nodiscard]] Encoding encoding() const { return encoding_; }
    [[nodiscard]] float weight(int word) const { return weights_[word]; }
    [[nodiscard]] Statistics empty_statistics() const { return {words_, dimensions_, encoding_}; }
    void reserve(Scratch& scratch) const;

    /// Adds a batch of rows that are padded to whole vectors. This is also EM's E-step.
    void accumulate(simd::RowsView rows, Scratch& scratch, Statistics& statistics,
                    double* log_likelihood = nullptr) const;

    /// Does the same for any number of rows that lie end to end.
    Statistics measure(const float* rows, std::size_t count, double* log_likelihood) const;

  private:
    int words_;
    int dimensions_ = 0;
    Encoding encoding_;
    simd::Softness softness_;
    std::vector<float> weights_;
    /// z = x * scale + shift, with a row per word.
    simd::Aligned<float> scale_rows_;
    simd::Aligned<float> shift_rows_;
    WordDistances distances_;
};

}  // namespace gbhlfd
