// Writes the fuzzers' first inputs into the folders metadata/, model/ and recipe/.
#include <filesystem>
#include <fstream>
#include <string>

#include "fixtures/random_model.hpp"
#include "full_archive.hpp"
#include "trial.hpp"

namespace {

void write_seed(const std::filesystem::path& folder, const std::string& name,
                const std::string& bytes) {
    std::filesystem::create_directories(folder);
    std::ofstream(folder / name, std::ios::binary) << bytes;
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
    for (const std::string& name : gbhlfd::Recipe::preset_names()) {
        gbhlfd::Recipe recipe = gbhlfd::test::small_preset(name);
        recipe.set("short_side", "16");
        recipe.set("block_size", "4");
        recipe.set("lengths", "6");
        recipe.set("time_cells", "2");
        write_seed("recipe", name + ".json", recipe.to_json());
        write_seed("recipe", name,
                   name +
                       "\nshort_side=24\npatches=99\nsmallest_size=5\nlengths=6\ncells=2\n"
                       "time_cells=3\ngrain=4\nsizes=9\npart_levels=3\nsmoothing=1\nsteady=true\n");
        recipe = gbhlfd::test::with_small_tensors(recipe);
        // It lacks what version 1 lacked, until it has been loaded.
        write_seed("model", name, gbhlfd::write_archive(gbhlfd::test::random_archive(recipe)));
        write_seed("model", name + ".migrated", gbhlfd::test::random_model(recipe).to_bytes());
    }
    const gbhlfd::Archive full = gbhlfd::test::full_archive();
    // The fuzzers pass over errors, so they would not notice a seed that no longer runs.
    gbhlfd::test::run_model(gbhlfd::test::model_of(full));
    write_seed("model", "full", gbhlfd::write_archive(full));
    for (const char* key : {"appearance", "behaviour", "classes", "segment_rules", "views"}) {
        write_seed("metadata", key, key + ("\n" + full.metadata.at(key)));
    }
}
