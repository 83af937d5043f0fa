#include "pool/extractor.hpp"

#include <algorithm>
#include <iomanip>
#include <locale>
#include <sstream>
#include <string>
#include <utility>

#include "frame/geometry.hpp"
#include "frame/region.hpp"
#include "gbhlfd/errors.hpp"
#include "pool/dense_pooler.hpp"
#include "pool/patch_pooler.hpp"
#include "pool/stream_memory.hpp"

namespace gbhlfd {
namespace {

Recipe checked(Recipe recipe, const ExtractionOptions& options) {
    recipe.validate();
    if (const auto flows = outside_flows(recipe); !flows.empty() && !options.flow) {
        throw ModelError("the recipe has flow=" + flows.front() +
                         ", which the core does not compute: pass a flow function");
    }
    for (const Branch& branch : recipe.branches) {
        if (options.patches && branch.pooling == Pooling::dense) {
            throw ModelError("dense pooling describes every block, so it takes no patches");
        }
    }
    return recipe;
}

/// In working frames, with the frames that its fields are made from.
int frames_behind_patch(const Recipe& recipe) {
    int longest = 0;
    for (const Branch& branch : recipe.branches) {
        const int length = *std::max_element(branch.lengths.begin(), branch.lengths.end());
        const int of_light = branch.steady_light ? BandEraser::frames : 0;
        longest = std::max(longest, (length + 2 + of_light) * branch.frame_step);
    }
    return longest;
}

}  // namespace

int settling_frames(const Recipe& recipe) {
    return (follows_subject(recipe) ? framing_lead : 0) +
           (skips_rest(recipe) ? RestWatch::memory : 0) + frames_behind_patch(recipe);
}

Extractor::Extractor(Recipe recipe, ExtractionOptions options, ExtractionSink& sink)
    : recipe_(checked(std::move(recipe), options)),
      options_(std::move(options)),
      sink_(&sink),
      clock_(recipe_.frame_rate > 0 ? recipe_.frame_rate : default_frame_rate),
      watch_(recipe_.branches.front().steady_light) {
    if (skips_rest(recipe_) && !options_.patches) {
        rest_.emplace(recipe_.branches.front().steady_light);
    }
}

std::unique_ptr<Pooler> Extractor::make_pooler(int index, Size size) const {
    const Branch& branch = recipe_.branches[index];
    BranchChannels channels;
    for (const ChannelSpec& spec : channels_of(recipe_)) {
        channels.first += spec.branch < index ? 1 : 0;
        if (spec.branch == index) {
            channels.specs.push_back(spec);
        }
    }
    if (branch.pooling == Pooling::dense) {
        return make_dense_pooler(branch, std::move(channels), size);
    }
    const Lattice lattice = lattice_of(branch, size);
    const auto own = branch.pooling == Pooling::parts ? make_random_sampler : make_moving_sampler;
    auto sampler = options_.patches ? make_given_sampler(branch, lattice, *options_.patches)
                                    : own(branch, lattice, recipe_.seed);
    return make_patch_pooler(branch, std::move(channels), size, std::move(sampler));
}

/// A clip's first frame fixes its working size. Buffers carry over from a clip of the same size.
void Extractor::prepare(const Frame& frame) {
    const auto count = static_cast<int>(recipe_.branches.size());
    const auto size_for = [&](int index) {
        return working_size(frame, finest_short_side(recipe_.branches[index]));
    };
    bool reusable = !paths_.empty();
    for (int index = 0; reusable && index < count; ++index) {
        reusable = paths_[index].fields.size(0) == size_for(index);
    }
    if (!reusable) {
        check_buffer_size(stream_bytes(recipe_, frame));
        paths_.clear();
        maker_ = BranchFramesMaker(recipe_, frame);
        std::vector<Path> paths;
        for (int index = 0; index < count; ++index) {
            const Branch& branch = recipe_.branches[index];
            const Size size = size_for(index);
            auto pooler = make_pooler(index, size);
            paths.push_back({Fields(branch, size, options_.flow), std::move(pooler)});
        }
        newest_ = previous_ = blended_ = maker_.blank();
        if (follows_subject(recipe_) && !options_.patches) {
            close_.emplace(recipe_, frame);
        }
        paths_ = std::move(paths);
    }
    if (close_) {
        close_->start(frame);
    }
    for (int index = 0; index < count; ++index) {
        paths_[index].field_count = 0;
        paths_[index].running = false;
        holding_ = holding_ || (recipe_.branches[index].pooling == Pooling::parts &&
                                !options_.patches && !options_.endless);
    }
    started_ = true;
}

void Extractor::push(const Frame& frame, double seconds, std::int64_t frame_number) {
    check_frame(frame);
    clock_.check(seconds);
    for (const Branch& branch : recipe_.branches) {
        check_side_inputs(branch, frame);
    }
    if (!started_) {
        prepare(frame);
        first_time_ = seconds;
        pushed_ = 0;
    }
    ++pushed_;
    bool converted = false;
    const auto convert = [&] {
        if (!std::exchange(converted, true)) {
            keep(frame, seconds);
        }
    };
    clock_.advance(seconds, [&](Tick tick) {
        const bool is_this_frame = seconds - tick.time < 0.03 * clock_.period();
        const Progress progress{tick, is_this_frame ? frame_number : previous_number_};
        if (is_wanted(tick.run)) {
            convert();
        }
        take_tick(frame, is_this_frame, progress);
    });
    if (clock_.blending()) {
        convert();
    }
    previous_number_ = frame_number;
}

bool Extractor::is_wanted(std::int64_t run) const {
    return std::any_of(recipe_.branches.begin(), recipe_.branches.end(),
                       [run](const Branch& branch) { return run % branch.frame_step == 0; });
}

void Extractor::keep(const Frame& frame, double seconds) {
    std::swap(newest_, previous_);
    previous_time_ = std::exchange(newest_time_, seconds);
    maker_.make(frame, newest_);
    if (close_) {
        close_->keep(frame);
    }
}

void Extractor::take_tick(const Frame& frame, bool is_this_frame, Progress progress) {
    const Tick& tick = progress.tick;
    const bool blends = !is_this_frame && is_wanted(tick.run);
    float share = 1;
    if (blends) {
        const double part = (tick.time - previous_time_) / (newest_time_ - previous_time_);
        share = static_cast<float>(std::clamp(part, 0.0, 1.0));
        blend(previous_, newest_, share, blended_);
    }
    const BranchFrames& whole = blends ? blended_ : newest_;
    visible_ = visible_region(frame);
    progress.view = view_ = close_ ? close_->view(frame) : visible_;
    if (holding_) {
        hold(whole, progress);
    } else if (close_) {
        CloseFrames& close = *close_;
        close.see(frame, whole, tick);
        process(whole, close.at(whole, share), progress);
        if (close.turn(frame)) {
            start_view(close.at(whole, share), tick);
        }
    } else {
        process(whole, &whole, progress);
    }
}

/// The step to this tick was taken in the old view, and the next one starts from it in the new.
void Extractor::start_view(const BranchFrames* shown, Tick tick) {
    for (std::size_t index = 0; index < paths_.size(); ++index) {
        paths_[index].in_view = false;
        if (shown != nullptr && tick.run % recipe_.branches[index].frame_step == 0) {
            start_path(index, *shown, tick);
        }
    }
}

Patch Extractor::in_whole_picture(Patch patch, int branch) const {
    if (is_same(view_, visible_)) {
        return patch;
    }
    const Size size = paths_[branch].fields.size(0);
    const auto placed = [](int place, int side, int offset, int part, int whole) {
        return static_cast<int>((double{1} * offset * side + double{1} * place * part) / whole);
    };
    patch.x = placed(patch.x, size.width, view_.x - visible_.x, view_.width, visible_.width);
    patch.y = placed(patch.y, size.height, view_.y - visible_.y, view_.height, visible_.height);
    patch.size = std::max(1, placed(patch.size, 0, 0, view_.height, visible_.height));
    return patch;
}

/// The part model draws a fixed number of patches from a short clip, so it must see its end first.
void Extractor::hold(const BranchFrames& frames, Progress progress) {
    if (held_count_ == static_cast<int>(held_.size())) {
        held_.emplace_back();
    }
    held_[held_count_].frames = frames;
    held_[held_count_].progress = progress;
    if (++held_count_ == sampling_frames) {
        release_held();
    }
}

void Extractor::release_held() {
    holding_ = false;
    const int count = std::exchange(held_count_, 0);
    for (std::size_t index = 0; index < paths_.size(); ++index) {
        std::vector<int> runs;
        for (int frame = 0, start = 0; frame < count; ++frame) {
            if (held_[frame].progress.tick.restarts()) {
                runs.push_back(0);
                start = frame;
            }
            runs.back() = (frame - start) / recipe_.branches[index].frame_step;
        }
        paths_[index].pooler->expect(runs);
    }
    for (int frame = 0; frame < count; ++frame) {
        process(held_[frame].frames, &held_[frame].frames, held_[frame].progress);
    }
}

void Extractor::start_path(std::size_t index, const BranchFrames& frames, Tick tick) {
    Path& path = paths_[index];
    path.fields.start(frames[index].grey);
    path.pooler->start(path.field_count, tick.run / recipe_.branches[index].frame_step);
    path.in_view = true;
    if (rest_ && index == 0) {
        rest_->start(frames[index].grey, tick);
    }
}

void Extractor::watch(const Plane& grey, Progress& progress) {
    progress.watched = watch_.fits(grey) && !progress.tick.restarts();
    progress.moved = progress.watched && watch_.moved(grey);
    progress.moved = progress.moved || (close_ && close_->subject_moved());
    if (std::exchange(watch_is_due_, false)) {
        watch_.start(grey);
    }
}

// After each checkpoint all is described, until a piece that began there has caught up.
Step Extractor::step_at(Tick tick) const {
    if (!rest_ || rest_->time_at_rest() <= 0) {
        return rest_ && rest_->is_faint() ? Step::faint : Step::whole;
    }
    const auto& wait = options_.repeat_after;
    const bool repeats = wait && rest_->time_at_rest() > frames_behind_patch(recipe_) + *wait &&
                         (tick.run < checkpoint_frames ||
                          tick.run % checkpoint_frames > settling_frames(recipe_) + *wait);
    return repeats ? Step::repeated : Step::at_rest;
}

void Extractor::process(const BranchFrames& whole, const BranchFrames* shown, Progress progress) {
    const Tick& tick = progress.tick;
    runs_ += tick.restarts() ? 1 : 0;
    longest_run_ = std::max(longest_run_, tick.run + 1);
    watch_is_due_ = watch_is_due_ || tick.is_checkpoint();
    if (is_wanted(tick.run)) {
        watch(whole.front().grey, progress);
    }
    for (std::size_t index = 0; index < paths_.size(); ++index) {
        Path& path = paths_[index];
        const int step = recipe_.branches[index].frame_step;
        if (tick.run % step != 0) {
            continue;
        }
        const bool goes_on = std::exchange(path.running, true) && !tick.restarts();
        path.field_count += goes_on ? 1 : 0;
        if (shown == nullptr) {
            continue;
        }
        const WorkingFrame& frame = (*shown)[index];
        if (goes_on && path.in_view) {
            if (rest_ && index == 0) {
                rest_->see(frame.grey, tick, progress.moved);
            }
            path.fields.advance(frame.grey, frame.weights, step_at(tick));
            path.pooler->advance(path.fields, *sink_);
            progress.fields =
                index == 0 && has_motion(path.fields.step()) ? &path.fields : progress.fields;
            progress.repeated = progress.repeated || path.fields.step() == Step::repeated;
        } else {
            start_path(index, *shown, tick);
        }
        progress.grey = index == 0 ? &frame.grey : progress.grey;
    }
    sink_->reached(progress);
}

void Extractor::reset() {
    clock_.reset();
    started_ = false;
    holding_ = false;
    held_count_ = 0;
    longest_run_ = 0;
    runs_ = 0;
    watch_is_due_ = true;
}

void Extractor::enter(const ClockState& clock) {
    reset();
    clock_.reset(clock);
}

std::string Extractor::describe_gaps() const {
    const double last = clock_.state().last_frame;
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << "; from " << first_time_ << " to " << last << " s it has " << std::setprecision(3)
         << static_cast<double>(pushed_ - 1) / (last - first_time_)
         << " frames per second, and the model needs " << 1 / clock_.period();
    return text.str();
}

void Extractor::finish() {
    if (holding_) {
        release_held();
    }
    const std::int64_t frames = longest_run_;
    const std::string gaps = runs_ > 1 ? describe_gaps() : "";
    reset();
    if (!options_.patches && frames < fewest_frames(recipe_)) {
        throw VideoError("too short: " + std::to_string(frames) + " consecutive frame" +
                         (frames == 1 ? "" : "s") + " at the model's rate, where " +
                         std::to_string(fewest_frames(recipe_)) + " are needed" + gaps);
    }
}

}  // namespace gbhlfd
