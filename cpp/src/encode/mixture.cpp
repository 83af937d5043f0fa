#include "encode/mixture.hpp"

#include <algorithm>
#include <cmath>

#include "gbhlfd/errors.hpp"
#include "pool/pooler.hpp"
#include "simd/dispatch.hpp"

namespace gbhlfd {
namespace {

using simd::elements;
using simd::padded;

constexpr double two_pi = 6.283185307179586;
constexpr std::int64_t descriptors_per_carry = 16384;

}  // namespace

Statistics::Statistics(int words, int dimensions, Encoding encoding)
    : stride_(padded(dimensions)),
      first_(padded(words)),
      second_(first_ + first_ * stride_),
      values_(second_ + (encoding == Encoding::fisher ? first_ * stride_ : 0)) {}

void Statistics::clear() {
    if (count_ > 0) {
        std::fill(values_.begin(), values_.end(), 0.F);
        count_ = 0;
    }
}

void Statistics::add(const Statistics& other) {
    if (other.count_ > 0) {
        simd::kernels().encode.add_scaled(other.values_.data(), values_.size(), 1, values_.data());
        count_ += other.count_;
    }
}

float* Statistics::pack(float* out) const {
    *std::copy(values_.begin(), values_.end(), out) = static_cast<float>(count_);
    return out + packed_size();
}

void Statistics::add_packed(const float* packed) {
    constexpr float most_descriptors = 1e15F;
    if (const float count = packed[values_.size()]; count > 0 && count < most_descriptors) {
        simd::kernels().encode.add_scaled(packed, values_.size(), 1, values_.data());
        count_ += static_cast<std::int64_t>(count);
    }
}

std::size_t packed_size(const std::vector<Statistics>& channels) {
    std::size_t size = 0;
    for (const Statistics& channel : channels) {
        size += channel.packed_size();
    }
    return size;
}

void LongStatistics::carry() {
    total_.add(recent_);
    recent_.clear();
}

Statistics& LongStatistics::recent() {
    if (recent_.count() >= descriptors_per_carry) {
        carry();
    }
    return recent_;
}

const Statistics& LongStatistics::total() {
    if (total_.count() == 0) {
        return recent_;
    }
    carry();
    return total_;
}

void LongStatistics::clear() {
    recent_.clear();
    total_.clear();
}

Mixture::Mixture(int words, int dimensions, const float* weights, const float* means,
                 const float* variances, simd::Softness softness)
    : words_(words),
      encoding_(variances == nullptr ? Encoding::vlad : Encoding::fisher),
      softness_(softness),
      weights_(words, 1) {
    set_residuals(dimensions, means, variances);
    std::vector<float> offsets(words);
    for (int word = 0; word < words; ++word) {
        double offset = 0;
        if (weights != nullptr) {
            if (!(weights[word] >= 0 && weights[word] <= 1)) {
                throw ModelError("a mixture needs weights from 0 to 1");
            }
            weights_[word] = weights[word];
            offset = -2 * std::log(std::max<double>(weights[word], 1e-300));
        }
        for (int axis = 0; variances != nullptr && axis < dimensions; ++axis) {
            offset += std::log(two_pi * variances[elements(word, dimensions) + axis]);
        }
        offsets[word] = static_cast<float>(offset);
    }
    distances_ = WordDistances({scale_rows_.data(), shift_rows_.data(), dimensions}, offsets);
}

void Mixture::set_residuals(int dimensions, const float* means, const float* variances) {
    dimensions_ = dimensions;
    scale_rows_.assign(elements(padded(words_), padded(dimensions)), 0.F);
    shift_rows_.assign(scale_rows_.size(), 0.F);
    for (int word = 0; word < words_; ++word) {
        for (int axis = 0; axis < dimensions; ++axis) {
            const std::size_t at = elements(word, dimensions) + axis;
            const double variance = variances == nullptr ? 1 : variances[at];
            if (!(variance > 1e-30)) {
                throw ModelError("a mixture needs positive variances");
            }
            const auto scale = static_cast<float>(1 / std::sqrt(variance));
            const std::size_t in_row = elements(word, padded(dimensions)) + axis;
            scale_rows_[in_row] = scale;
            shift_rows_[in_row] = -means[at] * scale;
        }
    }
}

void Mixture::reserve(Scratch& scratch) const {
    const std::size_t pairs =
        std::max(scratch.distances.size(), elements(batch_rows, padded(words_)));
    scratch.distances.resize(pairs);
    scratch.assignments.resize(pairs);
}

void Mixture::accumulate(simd::RowsView rows, Scratch& scratch, Statistics& statistics,
                         double* log_likelihood) const {
    const auto& kernels = simd::kernels().encode;
    float* distances = scratch.distances.data();
    simd::Assignment* assignments = scratch.assignments.data();
    distances_.measure(rows, distances);
    int count = rows.count;
    const bool soft = encoding_ == Encoding::fisher;
    if (soft) {
        count = kernels.soft_assign(distances, rows.count, padded(words_), softness_, assignments,
                                    log_likelihood);
    } else {
        kernels.hard_assign(distances, rows.count, padded(words_), assignments);
    }
    float* sums = statistics.values_.data();
    kernels.accumulate(rows, assignments, count,
                       {scale_rows_.data(), shift_rows_.data(), sums, sums + statistics.first_,
                        soft ? sums + statistics.second_ : nullptr, padded(dimensions_)});
    statistics.count_ += rows.count;
}

Statistics Mixture::measure(const float* rows, std::size_t count, double* log_likelihood) const {
    Scratch scratch;
    reserve(scratch);
    LongStatistics statistics(empty_statistics());
    const int stride = padded(dimensions_);
    simd::Aligned<float> batch(elements(batch_rows, stride));
    for (std::size_t first = 0; first < count; first += batch_rows) {
        const auto size = static_cast<int>(std::min<std::size_t>(batch_rows, count - first));
        for (int index = 0; index < size; ++index) {
            std::copy_n(rows + (first + index) * dimensions_, dimensions_,
                        &batch[elements(index, stride)]);
        }
        accumulate({batch.data(), stride, size}, scratch, statistics.recent(), log_likelihood);
    }
    return statistics.total();
}

}  // namespace gbhlfd
