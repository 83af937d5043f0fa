#include <pybind11/stl.h>

#include "bindings.hpp"
#include "pool/mirror.hpp"
#include "recipe/channels.hpp"

namespace py = pybind11;

namespace gbhlfd::python {

void bind_recipes(py::module_& module) {
    module.attr("DEFAULT_FRAME_RATE") = default_frame_rate;
    py::class_<ChannelSpec>(module, "Channel")
        .def_readonly("name", &ChannelSpec::name)
        .def_readonly("branch", &ChannelSpec::branch)
        .def_readonly("histogram_values", &ChannelSpec::histogram_values)
        .def_readonly("descriptor_values", &ChannelSpec::descriptor_values)
        .def_readonly("weight", &ChannelSpec::weight)
        .def_readonly("dimensions", &ChannelSpec::dimensions)
        .def_readonly("word_dimensions", &ChannelSpec::word_dimensions)
        .def_readonly("encoded_values", &ChannelSpec::encoded_values);

    py::class_<Recipe>(module, "Recipe")
        .def_static("preset", &Recipe::preset)
        .def_static("preset_names", &Recipe::preset_names)
        .def_static("from_json", &Recipe::from_json)
        .def("to_json", &Recipe::to_json)
        .def("changed",
             [](Recipe recipe, const std::vector<std::pair<std::string, std::string>>& settings) {
                 for (const auto& [key, value] : settings) {
                     recipe.set(key, value);
                 }
                 recipe.validate();
                 return recipe;
             })
        .def("channels", &channels_of)
        .def("outside_flows", &outside_flows)
        .def("fewest_frames", &fewest_frames)
        .def("mirror", [](const Recipe& recipe, const ChannelSpec& channel) {
            const Mirror mirror = mirror_of(recipe.branches.at(channel.branch), channel);
            return std::pair(mirror.sources, mirror.signs);
        });
}

}  // namespace gbhlfd::python
