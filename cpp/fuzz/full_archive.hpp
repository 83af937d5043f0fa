#pragma once

#include "fixtures/random_model.hpp"
#include "model/migration.hpp"

namespace gbhlfd::test {

/// Small tensors leave more of the mutations for the header.
inline Recipe with_small_tensors(Recipe recipe) {
    recipe.set("context", "false");
    recipe.set("cells", "1");
    recipe.set("dimensions", "1");
    recipe.set("words", "2");
    return recipe;
}

/// A quick model with an appearance head, every rule for segments, and views of the trial's scene.
inline Archive full_archive() {
    Recipe recipe = small_preset("fast");
    recipe.set("short_side", "16");
    recipe.set("smallest_size", "6");
    Archive archive = migrated(random_archive(with_small_tensors(recipe)));
    archive.metadata["appearance"] =
        R"({"name":"a/b","revision":"c","digest":"d","frames":8,"seconds":0.6,"size":2})";
    archive.tensors["appearance.mean"] = {{2}, {1, 1}};
    archive.tensors["appearance.radius"] = {{1}, {2}};
    archive.tensors["appearance.weights"] = {{3, 2}, {10, 0, 0, 10, 0, 0}};
    archive.metadata["segment_rules"] =
        R"({"overlapping":false,"block_seconds":0.2,"classes":[{"name":"a"},)"
        R"({"name":"b","threshold":0.25,"least_seconds":0.3,"least_blocks":1,"gap_seconds":0.5},)"
        R"({"name":"c","smoothing":3,"fine_edges":true,"start_trim":0.1,"end_trim":0.1,)"
        R"("persistence":1.5,"holding":2.5,"after":[1.5,-2.5,0.5,0]}]})";
    archive.metadata["views"] =
        R"([{"width":37,"height":29,"cropped":true,)"
        R"("regions":[{"name":"a","area":[0,0,20,29]},{"name":"b","area":[17,10,20,19]}],)"
        R"("ignore":[{"width":74,"height":58,"rectangles":[[10,10,20,12]]},)"
        R"({"width":0,"height":0,"rectangles":[[30,20,7,9]]}]}])";
    return archive;
}

}  // namespace gbhlfd::test
