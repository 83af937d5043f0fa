#include "pool/mirror.hpp"

#include "simd/pool_kernels.hpp"

namespace gbhlfd {

Mirror mirror_of(const Branch& branch, const ChannelSpec& spec) {
    using simd::bins;
    Mirror mirror;
    int row_start = 0;
    for (const Field component : components_of(spec.field)) {
        // Vectors flip their x. MBHx is the gradient of a flipped value, so it flips its y instead,
        // as does the doubled angle of an outline.
        const bool flips_y = component == Field::mbhx || component == Field::outline;
        const int turn = flips_y ? bins : bins + bins / 2;
        for (int row = 0; row < branch.time_cells * branch.cells; ++row) {
            for (int cell = branch.cells - 1; cell >= 0; --cell) {
                for (int bin = 0; bin < bins; ++bin) {
                    mirror.sources.push_back(row_start + cell * bins + (turn - bin) % bins);
                }
            }
            row_start += branch.cells * bins;
        }
    }
    for (int value = spec.histogram_values; value < spec.descriptor_values; ++value) {
        mirror.sources.push_back(value);
    }
    mirror.signs.assign(spec.descriptor_values, 1);
    if (branch.context) {
        // The first value of the context is the horizontal offset.
        mirror.signs[spec.histogram_values] = -1;
    }
    return mirror;
}

}  // namespace gbhlfd
