#include <pybind11/functional.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "bindings.hpp"
#include "feed.hpp"
#include "gbhlfd/detector.hpp"
#include "model/model_data.hpp"
#include "tensors.hpp"
#include "views.hpp"

namespace py = pybind11;

namespace gbhlfd::python {
namespace {

py::tuple to_tuple(Result result) {
    return py::make_tuple(to_array(std::move(result.scores)),
                          to_array(std::move(result.probabilities)));
}

py::dict tensors_of(const Model& model) {
    py::dict arrays;
    for (const auto& [name, tensor] : model.data().archive.tensors) {
        arrays[py::str(name)] = py::array_t<float>(tensor.shape, tensor.values.data());
    }
    return arrays;
}

py::tuple classify(const Model& model, const FloatArray& vector, bool moved,
                   const FloatArray& appearance) {
    if (static_cast<std::size_t>(vector.size()) != model.data().codebooks->vector_size()) {
        throw ModelError("the vector does not have the model's length");
    }
    return to_tuple(model.data().classify(vector.data(), moved, to_vector(appearance)));
}

py::array_t<float> score_rows(const NamedArrays& arrays, const FloatArray& rows, int classes) {
    const Tensors tensors = to_tensors(arrays);
    const Scorer scorer(tensors, rows.shape(1), classes);
    std::vector<float> all;
    std::vector<float> hidden;
    std::vector<float> scores;
    for (py::ssize_t row = 0; row < rows.shape(0); ++row) {
        scorer.score(rows.data(row), nullptr, hidden, scores);
        all.insert(all.end(), scores.begin(), scores.end());
    }
    return to_array(std::move(all), {rows.shape(0), classes});
}

void bind_model(py::module_& module) {
    py::class_<Model>(module, "Model")
        .def(py::init([](std::map<std::string, std::string> metadata, const NamedArrays& arrays) {
            return Model(std::make_shared<const ModelData>(
                Archive{std::move(metadata), to_tensors(arrays)}));
        }))
        .def_static("load", &Model::load)
        .def_static(
            "from_bytes",
            [](std::string_view bytes) { return Model::from_memory(bytes.data(), bytes.size()); })
        .def("to_bytes", [](const Model& self) { return py::bytes(self.to_bytes()); })
        .def("class_names", &Model::classes)
        .def("window_plan", &Model::window_plan)
        .def("segment_rules", &Model::segment_rules, py::return_value_policy::copy)
        .def("metadata", [](const Model& self) { return self.data().archive.metadata; })
        .def("tensors", &tensors_of)
        .def("classify", &classify, py::arg("vector"), py::arg("moved"),
             py::arg("appearance") = py::tuple());
    module.def("score_rows", &score_rows);
}

void bind_detector(py::module_& module) {
    py::class_<Segment>(module, "Segment")
        .def_readonly("start", &Segment::start)
        .def_readonly("end", &Segment::end)
        .def_readonly("label", &Segment::label)
        .def_readonly("score", &Segment::score)
        .def_readonly("start_frame", &Segment::start_frame)
        .def_readonly("region", &Segment::region)
        .def_readonly("end_frame", &Segment::end_frame)
        .def_property_readonly("box", [](const Segment& self) -> py::object {
            if (!self.box) {
                return py::none();
            }
            return py::make_tuple(self.box->x, self.box->y, self.box->width, self.box->height);
        });
    py::class_<WindowScores>(module, "WindowScores")
        .def_readonly("start", &WindowScores::start)
        .def_readonly("end", &WindowScores::end)
        .def_readonly("region", &WindowScores::region)
        .def_readonly("raw", &WindowScores::raw)
        .def_readonly("smoothed", &WindowScores::smoothed);

    py::class_<Detector> detector(module, "Detector");
    detector
        .def(py::init([](const Model& model, float threshold, WindowListener on_window,
                         const py::object& flow, const py::object& view, const py::object& warn,
                         const py::object& appearance) {
                 DetectOptions options{threshold, std::move(on_window), to_flow_function(flow)};
                 options.view = to_view(view);
                 options.on_warning = to_warning_listener(warn);
                 options.appearance = to_appearance_function(appearance);
                 return Detector(model, options);
             }),
             py::arg("model"), py::arg("threshold"), py::arg("on_window"), py::arg("flow"),
             py::arg("view") = py::none(), py::arg("warn") = py::none(),
             py::arg("appearance") = py::none())
        .def("view", [](const Detector& self) { return view_tuple(self.view()); })
        .def("delay", py::overload_cast<std::size_t>(&Detector::delay, py::const_))
        .def("ongoing", &Detector::ongoing, py::return_value_policy::copy)
        .def("finish", &Detector::finish, py::return_value_policy::copy);
    def_push(detector, [](Detector& self, const Frame& frame, double seconds, std::int64_t number) {
        return self.push(frame, seconds, number);
    });
}

}  // namespace

void bind_models(py::module_& module) {
    bind_model(module);
    bind_detector(module);

    py::class_<Recognizer> recognizer(module, "Recognizer");
    recognizer
        .def(py::init([](const Model& model, const py::object& flow) {
            // Python has chosen the view, and applies it to the frames.
            return Recognizer(model, to_flow_function(flow), {{}, {}, true});
        }))
        .def(
            "finish",
            [](Recognizer& self, const FloatArray& appearance) {
                const std::vector<float> look = to_vector(appearance);
                return to_tuple(without_gil([&] { return self.finish(look); }));
            },
            py::arg("appearance") = py::tuple());
    def_push(recognizer);
}

}  // namespace gbhlfd::python
