#pragma once

#include <vector>

#include "pool/integral_planes.hpp"
#include "pool/sampler.hpp"
#include "simd/pool_kernels.hpp"

namespace gbhlfd {

/// Reads one channel's normalised histograms out of its integral videos: a plain grid of cells, or
/// the local part model. HOG3D is the part model with other tables of cell edges.
class PatchReader {
  public:
    PatchReader(const Branch& branch, const ChannelSpec& spec, Lattice lattice, Size finest,
                const Sampler& sampler);

    void add(const Fields& fields);
    void take_plane();
    /// The patches must end at the newest plane. Writes a row of `histogram_values` for each.
    void read(const Patch* patches, std::size_t count, float* rows, std::size_t stride);

    [[nodiscard]] std::vector<const IntegralPlanes*> planes() const;

  private:
    struct SpaceAxes {
        simd::CellAxis x;
        simd::CellAxis y;
    };

    void plan_axes(const Sampler& sampler);
    void read_grid(const Patch& patch, float* out) const;
    void read_parts(const Patch& patch, float* out);
    void vote_sub_blocks(const simd::CellAxis& time, float* out) const;
    void normalise(float* values) const;

    ChannelSpec spec_;
    Lattice lattice_;
    bool part_model_;
    bool root_sift_;
    int cells_;
    int time_cells_;
    int octave_;
    std::vector<Field> components_;
    std::vector<IntegralPlanes> integrals_;
    /// The part model's cells, indexed by size and by length.
    std::vector<SpaceAxes> space_;
    std::vector<simd::CellAxis> time_;
    /// HOG3D's summed gradients: one node per sub-block.
    std::vector<float> sub_blocks_;
};

}  // namespace gbhlfd
