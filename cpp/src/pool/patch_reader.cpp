#include "pool/patch_reader.hpp"

#include <algorithm>
#include <array>

#include "pool/cell_axes.hpp"
#include "simd/dispatch.hpp"

namespace gbhlfd {
namespace {

using simd::bins;

constexpr int cells_per_part = 8;
constexpr int sub_blocks_per_cell = 3;

int largest(const std::vector<int>& values) {
    return values.empty() ? 1 : *std::max_element(values.begin(), values.end());
}

}  // namespace

PatchReader::PatchReader(const Branch& branch, const ChannelSpec& spec, Lattice lattice,
                         Size finest, const Sampler& sampler)
    : spec_(spec),
      lattice_(lattice),
      part_model_(branch.pooling == Pooling::parts),
      root_sift_(branch.root_sift),
      cells_(branch.cells),
      time_cells_(branch.time_cells),
      octave_(level_count(branch) - 1 - spec.level),
      components_(components_of(spec.field)) {
    const std::int64_t side = largest(sampler.sizes());
    const int length = largest(sampler.lengths());
    // The motion meter sums whole patches and whole frames; the part model sums only cells.
    std::int64_t largest_box =
        std::max(side * side * length, std::int64_t{finest.width} * finest.height * lattice.step);
    if (part_model_) {
        plan_axes(sampler);
        const std::int64_t cell =
            cell_extent(part_axis(static_cast<int>(side) << spec.level, spec.level, 0), 0);
        largest_box = cell * cell * cell_extent(part_axis(length, spec.level, 0), 0);
    }
    const Size size{finest.width >> octave_, finest.height >> octave_};
    for (const Field component : components_) {
        integrals_.emplace_back(size, lattice.grain, length / lattice.step + 1, bound_of(component),
                                largest_box);
    }
    if (spec.field == Field::hog3d) {
        const int cells = spec.histogram_values / simd::dodecahedron_faces;
        sub_blocks_.resize(simd::elements(cells, sub_blocks_per_cell, bins));
    }
}

void PatchReader::plan_axes(const Sampler& sampler) {
    const bool hog3d = spec_.field == Field::hog3d;
    const int cell = hog3d ? sub_blocks_per_cell * bins : bins;
    const int level = spec_.level;
    space_.resize(largest(sampler.sizes()) + 1);
    time_.resize(largest(sampler.lengths()) + 1);
    for (const int size : sampler.sizes()) {
        space_[size] = {part_axis(size << level, level, cell),
                        part_axis(size << level, level, 2 * cell)};
    }
    for (const int length : sampler.lengths()) {
        time_[length] = part_axis(length, level, 4 * cell);
        if (hog3d) {
            time_[length] = subdivided(time_[length], sub_blocks_per_cell, bins);
        }
    }
}

void PatchReader::add(const Fields& fields) {
    for (std::size_t index = 0; index < components_.size(); ++index) {
        if (const Field component = components_[index]; fields.has(component)) {
            integrals_[index].add(fields.planes(component, octave_), fields.weights(octave_));
        } else if (component == Field::hog) {
            integrals_[index].repeat();
        }
    }
}

void PatchReader::take_plane() {
    for (IntegralPlanes& integral : integrals_) {
        integral.take_plane();
    }
}

std::vector<const IntegralPlanes*> PatchReader::planes() const {
    std::vector<const IntegralPlanes*> all;
    all.reserve(integrals_.size());
    for (const IntegralPlanes& integral : integrals_) {
        all.push_back(&integral);
    }
    return all;
}

void PatchReader::read(const Patch* patches, std::size_t count, float* rows, std::size_t stride) {
    for (std::size_t index = 0; index < count; ++index) {
        if (part_model_) {
            read_parts(patches[index], rows + index * stride);
        } else {
            read_grid(patches[index], rows + index * stride);
        }
    }
    // A pass of its own, so that reading one patch need not wait for the last one's cache misses.
    for (std::size_t index = 0; index < count; ++index) {
        normalise(rows + index * stride);
    }
}

void PatchReader::read_grid(const Patch& patch, float* out) const {
    const std::ptrdiff_t nodes = lattice_.nodes(patch.size) / cells_;
    const int planes = patch.length / (time_cells_ * lattice_.step);
    for (const IntegralPlanes& integral : integrals_) {
        std::array<const std::uint32_t*, most_time_cells + 1> origins{};
        for (int edge = 0; edge <= time_cells_; ++edge) {
            origins[edge] = integral.node((time_cells_ - edge) * planes, lattice_.nodes(patch.x),
                                          lattice_.nodes(patch.y));
        }
        const simd::Grid grid{cells_, time_cells_, nodes * bins, nodes * integral.row_stride()};
        simd::kernels().pool.pool_grid(origins.data(), grid, out);
        out += simd::elements(cells_, cells_, time_cells_, bins);
    }
}

void PatchReader::read_parts(const Patch& patch, float* out) {
    const SpaceAxes& space = space_[patch.size];
    const simd::CellAxis& time = time_[patch.length];
    const int x = patch.x << spec_.level;
    const int y = patch.y << spec_.level;
    float* sums = sub_blocks_.empty() ? out : sub_blocks_.data();
    for (const IntegralPlanes& integral : integrals_) {
        std::array<const std::uint32_t*, std::size_t{2} * simd::CellAxis::most>
            origins;  // NOLINT(*-member-init)
        for (int edge = 0; edge < time.edge_count; ++edge) {
            origins[edge] = integral.node(patch.length - time.edges[edge], x, y);
        }
        simd::kernels().pool.pool_cells(origins.data(), integral.row_stride(), space.x, space.y,
                                        time, sums);
        sums += simd::elements(space.x.cell_count, space.y.cell_count, time.cell_count, bins);
    }
    if (!sub_blocks_.empty()) {
        vote_sub_blocks(time, out);
    }
}

/// Klaeser's HOG3D: each sub-block's mean gradient votes, and a cell sums its sub-blocks' votes.
void PatchReader::vote_sub_blocks(const simd::CellAxis& time, float* out) const {
    std::fill_n(out, spec_.histogram_values, 0.F);
    const float* gradient = sub_blocks_.data();
    for (int at = 0; at < spec_.histogram_values; at += simd::dodecahedron_faces) {
        for (int piece = 0; piece < sub_blocks_per_cell; ++piece, gradient += bins) {
            // Sub-blocks differ only in length, and normalising removes their common area.
            const auto length = static_cast<float>(std::max(1, cell_extent(time, piece)));
            simd::kernels().pool.vote_dodecahedron(gradient, 1 / length, out + at);
        }
    }
}

void PatchReader::normalise(float* values) const {
    const auto& pool = simd::kernels().pool;
    const int count = spec_.histogram_values;
    const int part = cells_per_part * (sub_blocks_.empty() ? bins : simd::dodecahedron_faces);
    for (int at = 0; part_model_ && part < count && at < count; at += part) {
        pool.l2_normalise(values + at, part);
    }
    (root_sift_ ? pool.root_sift : pool.l2_normalise)(values, count);
}

}  // namespace gbhlfd
