#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include "fixtures/random_model.hpp"
#include "fixtures/scene.hpp"
#include "fixtures/small_subject.hpp"
#include "frame/close_up.hpp"
#include "frame/frame_scaler.hpp"
#include "gbhlfd/gbhlfd.hpp"
#include "model/box_hull.hpp"

namespace gbhlfd::test {
namespace {

std::array<int, 4> numbers_of(const Region& box) {
    return {box.x, box.y, box.width, box.height};
}

std::array<int, 4> hull_of(const std::vector<Region>& boxes) {
    BoxHull found;
    for (const Region& box : boxes) {
        Block block;
        block.box = box;
        found.add(block);
    }
    return numbers_of(found.box().value_or(Region{}));
}

/// Each block's box and statistics by its start, from a cut on.
auto blocks_from(const Cut& cut, const Model& model, int frames, double rate) {
    std::map<double, std::pair<std::array<int, 4>, std::vector<float>>> found;
    BlockEncoder encoder(model.window_plan(), [&](const Block& block, Values values) {
        if (block.first_frame >= cut.first_frame) {
            found[block.start] = {numbers_of(block.box), {values.data, values.data + values.size}};
        }
    });
    encoder.enter(cut.clock);
    SmallSubject scene;
    for (auto number = static_cast<int>(cut.entry_frame); number < frames; ++number) {
        encoder.push(scene.frame(number), number / rate, number);
    }
    encoder.finish();
    return found;
}

std::vector<float> scaled_colours(const Frame& frame) {
    const Size size{12, 9};
    std::array<Plane, 3> planes{Plane(size), Plane(size), Plane(size)};
    FrameScaler(size, FrameScaler::Filter::area, 0).to_rgb(frame, planes.data());
    return planes[0].to_image().values;
}

}  // namespace

TEST_CASE("a close-up shows what a crop to its view shows, however the frame is stored") {
    for (const auto format : {PixelFormat::rgb, PixelFormat::yuv420, PixelFormat::nv12}) {
        for (int turn = 0; turn < 8; ++turn) {
            const Scene scene({161, 123}, format, {turn % 2 == 1, turn / 2 % 2 == 1, turn >= 4});
            for (const Framing framing : {Framing{2, 0.5, 0}, {4, 0.3, 0.75}, {4, 0, 0.1}}) {
                Frame frame = scene.frame(0);
                frame.crop = Region{7, 4, 151, 119};
                const CloseUp close = close_up(frame, framing);
                CHECK(std::abs(close.view.x - 7 - 151 * framing.left) < 3);
                CHECK(std::abs(close.view.y - 4 - 119 * framing.top) < 3);
                CHECK(is_same(hull(close.view, *frame.crop), *frame.crop));
                frame.crop = close.view;
                const std::vector<float> cropped = scaled_colours(frame);
                CHECK(std::equal(cropped.begin(), cropped.end(),
                                 scaled_colours(close.frame).begin(),
                                 [](float a, float b) { return std::abs(a - b) < 0.01F; }));
            }
        }
    }
}

TEST_CASE("a stream that is entered at a cut follows the subject as the whole does") {
    const Model model = random_model(small_preset("balanced"));
    for (const double rate : {25.0, 12.0, 40.0}) {
        CAPTURE(rate);
        const auto frames = static_cast<int>(48 * rate);
        const auto whole = blocks_from({}, model, frames, rate);
        CutFinder finder(model.window_plan());
        int cuts = 0;
        for (int number = 0; number < frames; ++number) {
            if (const auto cut = finder.push(number / rate, number)) {
                const auto piece = blocks_from(*cut, model, frames, rate);
                REQUIRE(piece.size() > 5);
                CHECK(std::equal(piece.begin(), piece.end(), whole.find(piece.begin()->first),
                                 whole.end()));
                ++cuts;
            }
        }
        CHECK(cuts == 2);
    }
}

TEST_CASE("a segment's box holds its blocks' boxes, but for a stray one") {
    const Region first{10, 10, 20, 40};
    const Region second{25, 12, 20, 40};
    const std::array<int, 4> both{10, 10, 35, 42};
    CHECK_FALSE(BoxHull().box());
    CHECK(hull_of({{}, first}) == numbers_of(first));
    CHECK(hull_of({first, {}, second}) == both);
    CHECK(hull_of({first, second, {300, 200, 4, 4}, second}) == both);
    CHECK(hull_of({{0, 0, 320, 240}, first, second}) == both);
}

TEST_CASE("a trimmed segment's box leaves out the blocks that were trimmed") {
    for (const int count : {5, 9, 12, 13, 40}) {
        BoxHull found;
        for (int index = 0; index < count; ++index) {
            Block block{1.0 * index, index + 1.0};
            block.box = {10 * index, 0, 20, 20};
            found.add(block);
        }
        const Region trimmed{20, 0, 10 * count - 20, 20};
        CHECK(is_same(found.box(1.9, count - 0.9).value_or(Region{}), trimmed));
        CHECK(found.box(0.6, 0.7).has_value());
    }
}

}  // namespace gbhlfd::test
