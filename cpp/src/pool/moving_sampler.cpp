#include <algorithm>
#include <cmath>
#include <numeric>

#include "field/live_area.hpp"
#include "frame/grid_median.hpp"
#include "frame/region.hpp"
#include "pool/random.hpp"
#include "pool/sampler.hpp"

namespace gbhlfd {
namespace {

/// Candidates that are looked at for each patch that is wanted.
constexpr int tries_per_patch = 8;
/// The plan repeats after this many fields.
constexpr int plan_fields = 60;

/// A slight action must move this many times as much as its surroundings, and this share of what
/// is asked of other patches.
constexpr float local_ratio = 1.5F;
constexpr float faintest = 0.1F;
/// A patch is vigorous if it moves this share as much as the one that moves most.
constexpr float vigorous_share = 0.3F;
/// A patch apart from those shows a second action if it moves this many times as much as most of
/// the picture does. That action then gets this many times as many patches.
constexpr float clear_of_noise = 4;
constexpr std::size_t slight_gain = 5;

/// side_k = smallest_size * 2^(k / 2), rounded to whole cells, and larger than the one before.
std::vector<int> patch_sizes(const Branch& branch, Lattice lattice) {
    const int unit = branch.cells * lattice.grain;
    const int most_units = std::min(lattice.size.width, lattice.size.height) / unit;
    std::vector<int> sizes;
    int units = 0;
    for (int scale = 0; scale < branch.sizes && units < most_units; ++scale) {
        const double side = branch.smallest_size * std::exp2(scale / 2.0);
        units = std::clamp(static_cast<int>(std::lround(side / unit)), units + 1, most_units);
        sizes.push_back(units * unit);
    }
    return sizes;
}

std::vector<int> ascending(std::vector<int> values) {
    std::sort(values.begin(), values.end());
    return values;
}

/// Draws patches at random, and keeps those that move more than the frame does. With m(B) for the
/// mean length of the motion field in a box B, a patch P is kept if
///
///     min(m(P), m(middle third of P)) >= max(motion_floor, motion_ratio * m(F))
///
/// F is the whole frame, over as long as the longest patch. A side s is drawn with a chance in
/// proportion to round(4 * largest side / s); lengths and places are drawn evenly. Drawing ends
/// when enough are kept, or after `tries_per_patch` times that many.
///
/// In a branch that follows, F is only the live area over that time, and places are drawn in it.
/// With A for the part of F within half a side of P, the patch is then also kept if
///
///     m(middle third of P) >= max(motion_floor, faintest * that threshold, local_ratio * m(A))
///     and m(P) >= max(motion_floor, m(A))
///
/// Few draws hit a slight action, so it would be drowned by a vigorous one. If one is found apart,
/// more patches are drawn around its own, and replace others, up to half of them.
class MovingSampler : public Sampler {
  public:
    MovingSampler(const Branch& branch, Lattice lattice, std::uint32_t seed)
        : lattice_(lattice),
          sizes_(patch_sizes(branch, lattice)),
          lengths_(ascending(branch.lengths)),
          wanted_(std::max(1, branch.patches * lattice.step * branch.frame_step / sampling_frames)),
          ratio_(static_cast<float>(branch.motion_ratio)),
          floor_(static_cast<float>(branch.motion_floor)),
          seed_(seed),
          follow_(branch.follow),
          live_(lengths_.back()),
          recent_(lengths_.back() / lattice.step) {
        // Small patches are drawn more often, because more of them fit side by side.
        for (const int side : sizes_) {
            const auto tickets = std::lround(4.0 * sizes_.back() / side);
            size_urn_.insert(size_urn_.end(), tickets, side);
        }
        chosen_.reserve(wanted_);
    }

    [[nodiscard]] std::vector<int> sizes() const override { return sizes_; }
    [[nodiscard]] std::vector<int> lengths() const override { return lengths_; }

    [[nodiscard]] std::size_t most_at_once() const override { return wanted_; }

    void start(std::int64_t run) override {
        start_ = (run + lattice_.step - 1) / lattice_.step * lattice_.step;
        std::fill(live_.begin(), live_.end(), Region{});
    }

    void see(const Region& live) override {
        std::rotate(live_.rbegin(), live_.rbegin() + 1, live_.rend());
        live_.front() = live;
        area_ = at_least_square(std::accumulate(live_.begin(), live_.end(), Region{}, hull),
                                lattice_.size);
    }

    const std::vector<Patch>& choose(std::int64_t first, std::int64_t run,
                                     const MotionMeter& motion) override {
        chosen_.clear();
        const float threshold = std::max(floor_, ratio_ * recent_motion(run - start_, motion));
        const auto fitting = static_cast<int>(
            std::upper_bound(lengths_.begin(), lengths_.end(), run - start_) - lengths_.begin());
        if (fitting == 0 || (floor_ > 0 && motion.in(area_, lengths_[fitting - 1]) == 0)) {
            return chosen_;
        }
        Random random(seed_, run % plan_fields);
        const std::size_t tries = tries_per_patch * wanted_;
        for (std::size_t tried = 0; tried < tries && chosen_.size() < wanted_; ++tried) {
            const Patch patch = draw(random, first + run, fitting);
            if (moves(patch, threshold, motion)) {
                chosen_.push_back(patch);
            }
        }
        if (follow_ && !chosen_.empty()) {
            share_with_slight_action(random, threshold, motion);
        }
        return chosen_;
    }

    const std::vector<Patch>* choose_still(std::int64_t first, std::int64_t run) override {
        chosen_.clear();
        Random random(seed_, run % plan_fields);
        while (run - start_ >= lengths_.front() && chosen_.size() < wanted_) {
            chosen_.push_back(draw(random, first + run, 1));
        }
        return &chosen_;
    }

  private:
    [[nodiscard]] bool moves(const Patch& patch, float threshold, const MotionMeter& motion) const {
        const float middle = motion.in(middle_of(patch));
        return (middle >= threshold && motion.in(patch) >= threshold) ||
               (follow_ && middle >= std::max(floor_, faintest * threshold) &&
                stands_out(patch, middle, motion));
    }

    /// The hull of the chosen patches that move about as much as any.
    [[nodiscard]] Region vigorous_area(const MotionMeter& motion) const {
        float most = 0;
        for (const Patch& patch : chosen_) {
            most = std::max(most, motion.in(patch));
        }
        Region area;
        for (const Patch& patch : chosen_) {
            if (motion.in(patch) >= vigorous_share * most) {
                area = hull(area, {patch.x, patch.y, patch.size, patch.size});
            }
        }
        return area;
    }

    void share_with_slight_action(Random& random, float threshold, const MotionMeter& motion) {
        const Region area = vigorous_area(motion);
        const int grain = lattice_.grain;
        const Region nodes{0, 0, lattice_.nodes(area_.width), lattice_.nodes(area_.height)};
        const float usual = grid_median(nodes, [&](int x, int y) {
            return motion.in(Region{area_.x + x * grain, area_.y + y * grain, grain, grain},
                             lattice_.step);
        });
        const auto is_apart = [&](const Patch& patch) {
            return (patch.x >= area.x + area.width || area.x >= patch.x + patch.size ||
                    patch.y >= area.y + area.height || area.y >= patch.y + patch.size) &&
                   motion.in(middle_of(patch)) >= clear_of_noise * std::max(floor_, usual);
        };
        // Not std::partition, whose order differs between libraries.
        std::size_t apart = 0;
        for (Patch& patch : chosen_) {
            if (is_apart(patch)) {
                std::swap(patch, chosen_[apart++]);
            }
        }
        const std::size_t quota = std::min(slight_gain * apart, chosen_.size() / 2);
        for (std::size_t tried = 0; tried < tries_per_patch * quota && apart < quota; ++tried) {
            const Patch patch = near(chosen_[random.below(static_cast<int>(apart))], random);
            if (is_apart(patch) && moves(patch, threshold, motion)) {
                chosen_[apart++] = patch;
            }
        }
    }

    /// Moved by up to half of its side.
    [[nodiscard]] Patch near(Patch patch, Random& random) const {
        const int reach = lattice_.nodes(patch.size / 2);
        const auto moved = [&](int place, int start, int extent) {
            const int steps = random.below(2 * reach + 1) - reach;
            const int last = start + lattice_.nodes(extent - patch.size) * lattice_.grain;
            return std::clamp(place + steps * lattice_.grain, start, last);
        };
        patch.x = moved(patch.x, area_.x, area_.width);
        patch.y = moved(patch.y, area_.y, area_.height);
        return patch;
    }

    /// The area's mean motion, over as long as the longest patch.
    float recent_motion(std::int64_t run, const MotionMeter& motion) {
        std::rotate(recent_.rbegin(), recent_.rbegin() + 1, recent_.rend());
        recent_.front() = motion.in(area_, lattice_.step);
        const auto known = std::min(run / lattice_.step, static_cast<std::int64_t>(recent_.size()));
        return std::accumulate(recent_.begin(), recent_.begin() + known, 0.F) /
               static_cast<float>(std::max<std::int64_t>(known, 1));
    }

    /// A patch that ends at field `end`, with one of the `fitting` shortest lengths.
    [[nodiscard]] Patch draw(Random& random, std::int64_t end, int fitting) const {
        const int side = size_urn_[random.below(static_cast<int>(size_urn_.size()))];
        const int length = lengths_[random.below(fitting)];
        const auto place = [&](int extent) {
            return lattice_.grain * random.below(lattice_.nodes(extent - side) + 1);
        };
        const int x = area_.x + place(area_.width);
        const int y = area_.y + place(area_.height);
        return {x, y, end - length, side, length};
    }

    /// Whether a patch moves more than its own surroundings, whatever goes on further away.
    [[nodiscard]] bool stands_out(const Patch& patch, float middle,
                                  const MotionMeter& motion) const {
        const int margin = lattice_.nodes(patch.size / 2) * lattice_.grain;
        const int left = std::max(area_.x, patch.x - margin);
        const int top = std::max(area_.y, patch.y - margin);
        const int right = std::min(area_.x + area_.width, patch.x + patch.size + margin);
        const int bottom = std::min(area_.y + area_.height, patch.y + patch.size + margin);
        const float around = motion.in({left, top, right - left, bottom - top}, patch.length);
        return middle >= local_ratio * around && motion.in(patch) >= std::max(floor_, around);
    }

    /// About the middle third. Motion must be there too, or the patch would mostly tell which of
    /// its corners the action is in.
    [[nodiscard]] Patch middle_of(const Patch& patch) const {
        const int inset = lattice_.nodes(patch.size / 3) * lattice_.grain;
        return {patch.x + inset, patch.y + inset, patch.t, patch.size - 2 * inset, patch.length};
    }

    Lattice lattice_;
    std::vector<int> sizes_;
    std::vector<int> size_urn_;
    std::vector<int> lengths_;
    std::size_t wanted_;
    float ratio_;
    float floor_;
    std::uint32_t seed_;
    std::int64_t start_ = 0;
    bool follow_;
    /// Newest first, as is `recent_`.
    std::vector<Region> live_;
    Region area_;
    std::vector<float> recent_;
    std::vector<Patch> chosen_;
};

}  // namespace

std::unique_ptr<Sampler> make_moving_sampler(const Branch& branch, Lattice lattice,
                                             std::uint32_t seed) {
    return std::make_unique<MovingSampler>(branch, lattice, seed);
}

}  // namespace gbhlfd
