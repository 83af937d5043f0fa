// Times each Detector::push on one thread, or with --classify a Recognizer, clip after clip.
// Frames are in memory, so decoding is not counted.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <gbhlfd/gbhlfd.hpp>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include "command_line.hpp"
#include "raw_video.hpp"

namespace {

using Clip = std::vector<RawVideo::Pixels>;

// More than the 160 frames that the GBH paper's presets hold back.
constexpr std::size_t warm_up_frames = 200;
constexpr std::size_t most_kept_bytes = 1'000'000'000;
constexpr double most_frames = 1e8;

Syntax syntax() {
    return {
        "realtime_benchmark MODEL [--size 320x240] [--format yuv420p] [--input RAW_FILE] "
        "[--frames 3000] [--fps 25] [--classify] [--json]",
        1,
        {{"--size", "320x240"},
         {"--format", "yuv420p"},
         {"--input", ""},
         {"--frames", "3000"},
         {"--fps", "25"}},
        {"--classify", "--json"}};
}

Clip read_clip(const RawVideo& video, const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    Clip clip;
    RawVideo::Pixels pixels;
    while (clip.size() * pixels.size() < most_kept_bytes && video.read(file, pixels)) {
        clip.push_back(pixels);
    }
    if (clip.size() < 2) {
        throw std::runtime_error("cannot read two frames from " + path);
    }
    return clip;
}

/// A pattern that moves unevenly everywhere, so that no work is skipped for stillness.
Clip draw_clip(const RawVideo& video) {
    Clip clip(50, video.blank());
    double time = 0;
    for (RawVideo::Pixels& pixels : clip) {
        const gbhlfd::Frame frame = video.frame(pixels);
        auto pixel = pixels.begin();
        for (int row = 0; row < frame.height; ++row) {
            const double y = 60.0 * row / frame.height;
            for (int column = 0; column < frame.row_bytes; ++column) {
                const double x = 80.0 * column / static_cast<double>(frame.row_bytes);
                const double shade = std::sin(x + time * std::sin(y / 3)) * std::cos(y + time);
                *pixel++ = static_cast<std::uint8_t>(128 + 100 * shade);
            }
        }
        time += 0.2;
    }
    return clip;
}

/// Each frame's milliseconds, in ascending order. For a detector, the clip plays forwards and
/// backwards in turn. A recognizer labels it again and again, which counts toward its last frame.
template <typename Consumer>
std::vector<double> time_frames(const gbhlfd::Model& model, const RawVideo& video, const Clip& clip,
                                std::size_t frames, double rate) {
    Consumer consumer(model);
    std::vector<double> latencies;
    latencies.reserve(frames);
    constexpr bool classifies = std::is_same_v<Consumer, gbhlfd::Recognizer>;
    const std::size_t cycle = classifies ? clip.size() : 2 * (clip.size() - 1);
    for (std::size_t number = 0; number < warm_up_frames + frames; ++number) {
        const std::size_t step = number % cycle;
        gbhlfd::Frame frame = video.frame(clip[step < clip.size() ? step : cycle - step]);
        frame.gaze = gbhlfd::Point{frame.width / 2.0, frame.height / 2.0};
        const auto start = std::chrono::steady_clock::now();
        consumer.push(frame, static_cast<double>(number) / rate);
        if (classifies && step + 1 == cycle) {
            consumer.finish();
        }
        const auto elapsed = std::chrono::steady_clock::now() - start;
        if (number >= warm_up_frames) {
            latencies.push_back(std::chrono::duration<double, std::milli>(elapsed).count());
        }
    }
    std::sort(latencies.begin(), latencies.end());
    return latencies;
}

void benchmark(const CommandLine& line) {
    const auto model = gbhlfd::Model::load(line.operand(0));
    const RawVideo video(line);
    const std::string& input = line.text("--input");
    const double rate = line.positive_number("--fps");
    const double frames = std::ceil(std::min(line.positive_number("--frames"), most_frames));
    const Clip clip = input.empty() ? draw_clip(video) : read_clip(video, input);
    const auto time =
        line.has("--classify") ? time_frames<gbhlfd::Recognizer> : time_frames<gbhlfd::Detector>;
    const auto latencies = time(model, video, clip, static_cast<std::size_t>(frames), rate);

    const auto percentile = [&](double percent) {
        return latencies[static_cast<std::size_t>(std::ceil(frames * percent / 100)) - 1];
    };
    const double speed = 1000 * frames / std::accumulate(latencies.begin(), latencies.end(), 0.0);
    const std::vector<std::pair<const char*, double>> figures{
        {"frames", frames},
        {"frames_per_second", speed},
        {"median_ms", percentile(50)},
        {"p99_ms", percentile(99)},
        {"maximum_ms", latencies.back()},
        {"cameras", std::floor(speed / rate)}};
    const bool json = line.has("--json");
    std::cout << (json ? R"({"simd": ")" : "simd ") << gbhlfd::simd_level() << (json ? "\"" : "");
    for (const auto& [name, value] : figures) {
        std::cout << (json ? ", \"" : "\n") << name << (json ? "\": " : " ") << value;
    }
    std::cout << (json ? "}\n" : "\n");
}

}  // namespace

int main(int count, char** words) {
    return run(count, words, syntax, benchmark);
}
