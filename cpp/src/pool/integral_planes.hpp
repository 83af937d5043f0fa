#pragma once

#include <cstddef>
#include <cstdint>

#include "pool/voter.hpp"
#include "simd/aligned.hpp"

namespace gbhlfd {

/// A streaming integral video: each plane has the votes so far, summed above and left of each node.
/// Only the last few planes are kept. A node stands every `grain` pixels.
class IntegralPlanes {
  public:
    IntegralPlanes(Size size, int grain, int kept, float bound, std::int64_t largest_box);

    /// The oldest plane cannot be read again until the next one is taken.
    void add(const FieldPlanes& field, const Plane& weights);
    /// Unless something was added since the newest plane, adds again what went into that one.
    void repeat();
    /// Makes a plane of all that was added so far. It has age 0, and the others grow older.
    void take_plane();

    /// The eight bins at a node of a kept plane.
    [[nodiscard]] const std::uint32_t* node(int age, int x, int y) const {
        const int slot = newest_ - age + (age > newest_ ? kept_ : 0);
        return nodes_.data() + slot * plane_stride_ + y * row_stride_ +
               std::ptrdiff_t{x} * simd::bins;
    }
    [[nodiscard]] std::ptrdiff_t row_stride() const { return row_stride_; }
    [[nodiscard]] int kept() const { return kept_; }
    [[nodiscard]] float scale() const { return voter_.scale(); }

  private:
    static std::size_t checked_length(Size size, int grain, int kept);

    [[nodiscard]] std::uint32_t* plane(int slot) { return &nodes_[slot % kept_ * plane_stride_]; }

    int grain_;
    int kept_;
    int newest_ = 0;
    /// How many were taken since anything was added.
    int equal_planes_ = 1;
    std::ptrdiff_t row_stride_;
    std::ptrdiff_t plane_stride_;
    simd::Aligned<std::uint32_t> nodes_;
    simd::Aligned<std::uint32_t> above_;
    Voter voter_;
};

}  // namespace gbhlfd
