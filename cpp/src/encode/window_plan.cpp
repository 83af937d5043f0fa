#include "encode/window_plan.hpp"

#include <numeric>

#include "gbhlfd/errors.hpp"
#include "pool/stream_memory.hpp"

namespace gbhlfd {

WindowPlan checked(const WindowPlan& plan) {
    if (plan.block_frames < 1 || plan.block_frames > 1000 || plan.reach < 0 || plan.reach > 32) {
        throw ModelError(
            "a window needs blocks of 1 to 1000 frames, and a reach of 0 to 32 blocks");
    }
    if (!plan.codebooks) {
        throw ModelError("a window plan must come from a model");
    }
    return plan;
}

int window_blocks(const WindowPlan& plan) {
    const int blocks = 2 * plan.reach + 1;
    check_buffer_size(blocks * packed_size(plan.codebooks->empty_statistics()) * sizeof(float));
    return blocks;
}

int patch_lag(const Recipe& recipe) {
    double total = 0;
    for (const Branch& branch : recipe.branches) {
        total += std::accumulate(branch.lengths.begin(), branch.lengths.end(), 0.0) *
                 branch.frame_step / static_cast<double>(branch.lengths.size());
    }
    return static_cast<int>(total / static_cast<double>(recipe.branches.size()) / 2);
}

}  // namespace gbhlfd
