#include "gbhlfd/segmenter.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "gbhlfd/errors.hpp"
#include "model/bout.hpp"
#include "model/context.hpp"
#include "model/segment_list.hpp"

// Scores in their context (context.hpp) are smoothed by a triangle of each class's own radius r:
//
//   smoothed[t] = sum((r + 1 - |k|) p[t + k]) / sum(r + 1 - |k|), for |k| <= r within the run
//
// So a class is judged r blocks late. It goes on while it scores `hold` times its threshold, and no
// other class that does so scores more. Two classes are compared at the smaller of their radii, so
// a brief class never waits for a long one.
namespace gbhlfd {
namespace {

constexpr float hold = 0.6F;

int longest_smoothing(const SegmentRules& rules) {
    rules.validate();
    int longest = 0;
    for (const ClassRules& own : rules.classes) {
        longest = std::max(longest, own.smoothing);
    }
    return longest;
}

}  // namespace

class Segmenter::State {
  public:
    State(SegmentRules rules, float threshold, WindowListener on_window)
        : rules_(std::move(rules)),
          on_window_(std::move(on_window)),
          longest_(longest_smoothing(rules_)),
          context_(rules_),
          tracks_(rules_.classes.size()) {
        const std::vector<float> scores(tracks_.size());
        recent_.assign(2 * longest_ + 1, {{}, {0, 0, scores, scores}, scores});
        std::size_t longest_name = 0;
        for (std::size_t label = 0; label < tracks_.size(); ++label) {
            const ClassRules& own = rules_.classes[label];
            const float level = tracks_[label].threshold = own.threshold.value_or(threshold);
            if (!(level > 0 && level < 1)) {
                throw Error("the threshold must be between 0 and 1, not " + std::to_string(level));
            }
            longest_name = std::max(longest_name, own.name.size());
        }
        constexpr int usual_most = 16;
        ended_.reserve(usual_most, longest_name, 0);
        ongoing_.reserve(usual_most, longest_name, 0);
    }

    void push(const Block& block, Values raw) {
        const auto is_score = [](float value) { return value >= 0 && value <= 1; };
        if (raw.size != tracks_.size() || !std::all_of(raw.data, raw.data + raw.size, is_score)) {
            throw Error("a window needs one score from 0 to 1 for each class");
        }
        Entry& newest = entry(added_++);
        newest.block = block;
        // A subject that keeps still is where it was last seen.
        newest.block.box = last_box_ = block.box.width > 0 ? block.box : last_box_;
        newest.is_taken = false;
        newest.window.start = block.start;
        newest.window.end = block.end;
        std::copy_n(raw.data, raw.size, newest.window.raw.begin());
        context_.apply(rules_, block, raw.data, newest.in_context.data());
        for (int beyond = 0; beyond <= (block.ends_run ? longest_ : 0); ++beyond) {
            judge_what_is_due(added_ - 1 + beyond);
        }
        if (block.ends_run) {
            added_ = 0;
            last_box_ = {};
            context_.reset();
        }
        list_ongoing();
    }

    [[nodiscard]] const std::vector<Segment>& ended() const { return ended_.segments(); }
    [[nodiscard]] const std::vector<Segment>& ongoing() const { return ongoing_.segments(); }
    void forget() { ended_.clear(); }

    [[nodiscard]] double delay(std::size_t label) const {
        const ClassRules& own = rules_.classes.at(label);
        // An end may move back to the middle of its block, and on to the nearest frame.
        const double edge = own.fine_edges ? 2 * rules_.block_seconds / 3 + own.end_trim : 0;
        return (own.smoothing + 1) * rules_.block_seconds + own.gap_seconds + edge;
    }

  private:
    struct Entry {
        Block block;
        WindowScores window;
        std::vector<float> in_context;
        /// Whether a segment of some class is sure to hold it.
        bool is_taken = false;
    };
    struct Track {
        float threshold = 0;
        Bout bout;
        /// Whether the bout will be a segment, whatever comes.
        bool is_ongoing = false;
    };

    Entry& entry(std::int64_t index) { return recent_[index % recent_.size()]; }

    void judge_what_is_due(std::int64_t now) {
        const auto exists = [this](std::int64_t index) { return 0 <= index && index < added_; };
        for (std::size_t label = 0; label < tracks_.size(); ++label) {
            if (const std::int64_t index = now - rules_.classes[label].smoothing; exists(index)) {
                judge(label, index);
            }
        }
        if (on_window_ && exists(now - longest_)) {
            on_window_(entry(now - longest_).window);
        }
    }

    float smoothed(std::size_t label, std::int64_t middle, int radius) {
        float sum = 0;
        float total = 0;
        for (std::int64_t index = std::max<std::int64_t>(0, middle - radius);
             index < std::min(added_, middle + radius + 1); ++index) {
            const auto weight = static_cast<float>(radius + 1 - std::abs(index - middle));
            sum += weight * entry(index).in_context[label];
            total += weight;
        }
        return sum / total;
    }

    bool is_beaten(std::size_t label, std::int64_t index) {
        for (std::size_t other = 0; other < tracks_.size(); ++other) {
            const int radius =
                std::min(rules_.classes[label].smoothing, rules_.classes[other].smoothing);
            const float rival = other == label ? 0 : smoothed(other, index, radius);
            if (rival >= hold * tracks_[other].threshold) {
                const float own = smoothed(label, index, radius);
                if (rival > own || (rival == own && other < label)) {
                    return true;
                }
            }
        }
        return false;
    }

    void judge(std::size_t label, std::int64_t index) {
        const ClassRules& own = rules_.classes[label];
        auto& [threshold, bout, is_ongoing] = tracks_[label];
        Entry& judged = entry(index);
        const float score = judged.window.smoothed[label] = smoothed(label, index, own.smoothing);
        bool ends = judged.block.ends_run;
        if (score >= hold * threshold && (rules_.overlapping || !is_beaten(label, index))) {
            bout.go_on({judged.block, score});
            judged.is_taken = judged.is_taken || bout.is_sure(own, threshold);
        } else {
            bout.pause({judged.block, score});
            const bool is_interrupted = judged.is_taken && !rules_.overlapping;
            const bool is_over = is_interrupted || judged.block.end - bout.end() > own.gap_seconds;
            ends = ends || (bout.is_open() && is_over);
        }
        if (ends) {
            add_closed(bout, label, ended_);
        }
        is_ongoing = !ends && (is_ongoing || will_be_kept(label, judged.block));
    }

    /// Whether the class's bout is a segment even if its score falls as steeply as can be.
    [[nodiscard]] bool will_be_kept(std::size_t label, const Block& latest) const {
        const ClassRules& own = rules_.classes[label];
        const Track& track = tracks_[label];
        if (!track.bout.is_open() || !track.bout.is_sure(own, track.threshold)) {
            return false;
        }
        Bout cut_short = track.bout;
        cut_short.pause({latest, std::numeric_limits<float>::lowest()});
        const auto segment = cut_short.close(own, track.threshold, hold * track.threshold);
        // Fine edges are rounded to frames, so a longer bout can give a slightly shorter segment.
        const bool needs_margin = own.fine_edges && own.least_seconds > 0;
        return segment && (!needs_margin || segment->end - segment->start >=
                                                own.least_seconds + rules_.block_seconds);
    }

    void add_closed(Bout& bout, std::size_t label, SegmentList& list) const {
        const ClassRules& own = rules_.classes[label];
        const float threshold = tracks_[label].threshold;
        if (const auto segment = bout.close(own, threshold, hold * threshold)) {
            list.add(*segment, own.name, {});
        }
    }

    void list_ongoing() {
        ongoing_.clear();
        for (std::size_t label = 0; label < tracks_.size(); ++label) {
            if (tracks_[label].is_ongoing) {
                Bout so_far = tracks_[label].bout;
                add_closed(so_far, label, ongoing_);
            }
        }
    }

    SegmentRules rules_;
    WindowListener on_window_;
    int longest_;
    Context context_;
    std::vector<Track> tracks_;
    /// A ring, indexed by the number of the block in its run.
    std::vector<Entry> recent_;
    std::int64_t added_ = 0;
    Region last_box_;
    SegmentList ended_;
    SegmentList ongoing_;
};

Segmenter::Segmenter(const SegmentRules& rules, float threshold, WindowListener on_window)
    : state_(std::make_unique<State>(rules, threshold, std::move(on_window))) {}
Segmenter::Segmenter(Segmenter&& other) noexcept = default;
Segmenter& Segmenter::operator=(Segmenter&& other) noexcept = default;
Segmenter::~Segmenter() = default;

void Segmenter::push(const Block& block, Values scores) {
    state_->push(block, scores);
}

const std::vector<Segment>& Segmenter::ended() const {
    return state_->ended();
}

const std::vector<Segment>& Segmenter::ongoing() const {
    return state_->ongoing();
}

void Segmenter::forget() {
    state_->forget();
}

double Segmenter::delay(std::size_t class_index) const {
    return state_->delay(class_index);
}

}  // namespace gbhlfd
