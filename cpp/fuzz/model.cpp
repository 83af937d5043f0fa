// Any bytes give an Error, or a model that runs and can be written again.
#include <cstdint>
#include <cstring>
#include <string>

#include "gbhlfd/gbhlfd.hpp"
#include "trial.hpp"

namespace {

using gbhlfd::test::insist;

/// Mends the header's length and the checksum, so that a mutation gets past them.
std::string mended(std::string bytes) {
    const std::size_t header_end = bytes.find("]}}");
    if (header_end != std::string::npos && header_end >= sizeof(std::uint64_t)) {
        const std::uint64_t length =
            bytes.find_first_not_of(' ', header_end + 3) - sizeof(std::uint64_t);
        std::memcpy(bytes.data(), &length, sizeof length);
    }
    gbhlfd::stamp_checksum(bytes);
    return bytes;
}

void try_model(const std::string& bytes) {
    try {
        const auto model = gbhlfd::Model::from_memory(bytes.data(), bytes.size());
        insist(gbhlfd::read_archive(model.to_bytes()).metadata.count("recipe") == 1);
        if (gbhlfd::test::is_cheap(model.recipe())) {
            gbhlfd::test::run_model(model);
        }
    } catch (const gbhlfd::Error&) {  // NOLINT(bugprone-empty-catch)
    }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string bytes(data, data + size);
    const std::string repaired = mended(bytes);
    try_model(repaired);
    if (repaired != bytes) {
        try_model(bytes);
    }
    return 0;
}
