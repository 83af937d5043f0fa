#include "gbhlfd/model.hpp"

#include <algorithm>
#include <fstream>
#include <system_error>

#include "model/model_data.hpp"
#include "simd/dispatch.hpp"

namespace gbhlfd {
namespace {

std::string read_model_file(const std::filesystem::path& path) {
    std::error_code failure;
    const auto size = static_cast<std::size_t>(std::filesystem::file_size(path, failure));
    if (failure) {
        throw ModelError(failure.message());
    }
    std::ifstream file(path, std::ios::binary);
    const auto read_start = [&](std::size_t count) {
        std::string bytes(count, '\0');
        if (!file.seekg(0).read(bytes.data(), static_cast<std::streamsize>(count))) {
            throw ModelError("the file cannot be read");
        }
        return bytes;
    };
    check_preamble(read_start(std::min<std::size_t>(size, 16)), size);
    return read_start(size);
}

}  // namespace

Model Model::load(const std::filesystem::path& path) {
    try {
        const std::string bytes = read_model_file(path);
        return from_memory(bytes.data(), bytes.size());
    } catch (const ModelError& error) {
        throw ModelError(path.u8string() + ": " + error.what());
    }
}

Model Model::from_memory(const void* bytes, std::size_t size) {
    return Model(
        std::make_shared<const ModelData>(read_archive({static_cast<const char*>(bytes), size})));
}

std::string Model::to_bytes() const {
    return write_archive(data_->archive);
}
const std::vector<std::string>& Model::classes() const {
    return data_->classes;
}
const Recipe& Model::recipe() const {
    return data_->codebooks->recipe();
}
const std::vector<TrainingView>& Model::views() const {
    return data_->views;
}
const std::optional<AppearanceSource>& Model::appearance() const {
    return data_->appearance.source();
}
WindowPlan Model::window_plan() const {
    return {data_->codebooks, data_->behaviour.block_frames, data_->behaviour.reach};
}
const SegmentRules& Model::segment_rules() const {
    return data_->rules;
}

const char* version() {
    return GBHLFD_VERSION;
}
const char* simd_level() {
    return simd::kernels().level;
}

}  // namespace gbhlfd
