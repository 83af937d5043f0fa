#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "gbhlfd/segmenter.hpp"

namespace gbhlfd {

/// A list that is filled and emptied without allocating, because it reuses its segments' strings.
class SegmentList {
  public:
    /// Makes room for `count` segments with names of these lengths. More only cost an allocation.
    void reserve(std::size_t count, std::size_t label_size, std::size_t region_size) {
        while (spare_.size() + listed_.size() < count) {
            Segment& roomy = spare_.emplace_back();
            roomy.label.reserve(label_size);
            roomy.region.reserve(region_size);
        }
        listed_.reserve(count);
    }

    void add(const Segment& segment, const std::string& label, const std::string& region) {
        if (spare_.empty()) {
            spare_.emplace_back();
        }
        Segment& added = listed_.emplace_back(std::move(spare_.back()));
        spare_.pop_back();
        added = segment;
        added.label = label;
        added.region = region;
    }

    void clear() {
        std::move(listed_.begin(), listed_.end(), std::back_inserter(spare_));
        listed_.clear();
    }

    [[nodiscard]] const std::vector<Segment>& segments() const { return listed_; }

  private:
    std::vector<Segment> listed_;
    std::vector<Segment> spare_;
};

}  // namespace gbhlfd
