#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gbhlfd/recipe.hpp"
#include "pool/motion_meter.hpp"
#include "pool/pooler.hpp"

namespace gbhlfd {

/// Chooses which patches are described.
class Sampler : public Pinned {
  public:
    /// Every size and length that `choose` may give.
    [[nodiscard]] virtual std::vector<int> sizes() const = 0;
    [[nodiscard]] virtual std::vector<int> lengths() const = 0;
    /// Room that lets later calls of `choose` be described without allocating.
    [[nodiscard]] virtual std::size_t most_at_once() const { return 0; }
    /// As Pooler::expect.
    virtual void expect(const std::vector<int>& /*runs*/) {}
    /// No patch may reach back to before this field of the run.
    virtual void start(std::int64_t /*run*/) {}
    /// Takes each field's `Fields::live`.
    virtual void see(const Region& /*live*/) {}
    /// The patches that end `run` fields into the run that began at field `first`.
    virtual const std::vector<Patch>& choose(std::int64_t first, std::int64_t run,
                                             const MotionMeter& motion) = 0;
    /// The same for a picture in which nothing moves, in place of the last. Null if it has none.
    virtual const std::vector<Patch>* choose_still(std::int64_t /*first*/, std::int64_t /*run*/) {
        return nullptr;
    }
};

/// The GBH paper's: a fixed number per clip, drawn without replacement from a dense grid.
std::unique_ptr<Sampler> make_random_sampler(const Branch& branch, Lattice lattice,
                                             std::uint32_t seed);

/// Ours: a fixed number per frame, on a plan that repeats, wherever something moves.
std::unique_ptr<Sampler> make_moving_sampler(const Branch& branch, Lattice lattice,
                                             std::uint32_t seed);

/// The caller's own. Throws VideoError for a patch that does not fit the frame or the lattice.
std::unique_ptr<Sampler> make_given_sampler(const Branch& branch, Lattice lattice,
                                            std::vector<Patch> patches);

}  // namespace gbhlfd
