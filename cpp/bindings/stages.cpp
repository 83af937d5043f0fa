#include "gbhlfd/stages.hpp"

#include <pybind11/stl.h>

#include <tuple>

#include "arrays.hpp"
#include "bindings.hpp"
#include "encode/codebooks.hpp"
#include "feed.hpp"
#include "gbhlfd/rate_watch.hpp"
#include "gbhlfd/segmenter.hpp"

namespace py = pybind11;

// Blocks and clocks are plain tuples in Python, which pickle and go into arrays as they are.
namespace gbhlfd::python {
namespace {

using BlockTuple =
    std::tuple<double, double, std::int64_t, std::int64_t, bool, bool, float, int, int, int, int>;
using ClockTuple = std::tuple<bool, bool, double, double, double, double, std::int64_t>;

template <typename Struct, typename Tuple>
Struct from_tuple(const Tuple& tuple) {
    return std::apply([](auto... members) { return Struct{members...}; }, tuple);
}

BlockTuple to_tuple(const Block& block) {
    return {block.start, block.end,       block.first_frame, block.last_frame,
            block.moved, block.ends_run,  block.activity,    block.box.x,
            block.box.y, block.box.width, block.box.height};
}

ClockTuple to_tuple(const ClockState& clock) {
    return {clock.running,    clock.off_rate,  clock.usual_step, clock.last_step,
            clock.last_frame, clock.last_tick, clock.ticks};
}

template <typename Stage>
BlockListener pushing_to(const py::object& next) {
    return [stage = next.cast<Stage*>(), held = shared_without_gil(next)](
               const Block& block, Values values) { stage->push(block, values); };
}

/// `next` is the following stage, which is then called without Python, or a function.
BlockListener listener_of(const py::object& next) {
    if (py::isinstance<WindowEncoder>(next)) {
        return pushing_to<WindowEncoder>(next);
    }
    if (py::isinstance<WindowScorer>(next)) {
        return pushing_to<WindowScorer>(next);
    }
    return [function = shared_without_gil(next)](const Block& block, Values values) {
        const py::gil_scoped_acquire locked;
        (*function)(to_tuple(block),
                    py::array_t<float>(static_cast<py::ssize_t>(values.size), values.data));
    };
}

template <typename Stage>
void push_block(Stage& stage, const BlockTuple& block, const FloatArray& values) {
    stage.push(from_tuple<Block>(block), {values.data(), static_cast<std::size_t>(values.size())});
}

py::list find_cuts(CutFinder& finder, const std::vector<double>& times, std::int64_t number) {
    py::list cuts;
    for (const double seconds : times) {
        if (const auto cut = finder.push(seconds, number++)) {
            cuts.append(py::make_tuple(cut->entry_frame, cut->entry_seconds, to_tuple(cut->clock),
                                       cut->first_frame));
        }
    }
    return cuts;
}

/// The segments that these windows end, and the smoothed scores that they complete.
class TableSegmenter {
  public:
    TableSegmenter(const SegmentRules& rules, float threshold)
        : segmenter_(rules, threshold, [smoothed = smoothed_.get()](const WindowScores& window) {
              smoothed->insert(smoothed->end(), window.smoothed.begin(), window.smoothed.end());
          }) {}

    py::tuple push(const std::vector<BlockTuple>& blocks, const FloatArray& scores) {
        if (scores.ndim() != 2 || scores.shape(0) != static_cast<py::ssize_t>(blocks.size())) {
            throw Error("the scores must have one row per block");
        }
        segmenter_.forget();
        py::ssize_t row = 0;
        for (const BlockTuple& block : blocks) {
            segmenter_.push(from_tuple<Block>(block),
                            {scores.data(row++), static_cast<std::size_t>(scores.shape(1))});
        }
        return py::make_tuple(std::vector(segmenter_.ended()),
                              to_array(std::exchange(*smoothed_, {})));
    }

  private:
    std::unique_ptr<std::vector<float>> smoothed_ = std::make_unique<std::vector<float>>();
    Segmenter segmenter_;
};

void bind_rate_watch(py::module_& module) {
    py::class_<SparseStretch>(module, "SparseStretch")
        .def_readonly("start", &SparseStretch::start)
        .def_readonly("end", &SparseStretch::end)
        .def_readonly("rate", &SparseStretch::rate)
        .def_readonly("has_ended", &SparseStretch::has_ended);
    py::class_<RateWatch>(module, "RateWatch")
        .def(py::init<double>())
        .def("push", &RateWatch::push)
        .def("finish", &RateWatch::finish);
}

}  // namespace

void bind_stages(py::module_& module) {
    bind_rate_watch(module);
    py::class_<WindowPlan>(module, "WindowPlan")
        .def(py::init([](const std::shared_ptr<Codebooks>& codebooks, int block_frames, int reach) {
            return WindowPlan{codebooks, block_frames, reach};
        }));
    py::class_<SegmentRules>(module, "SegmentRules")
        .def(py::init(&SegmentRules::from_json))
        .def("to_json", &SegmentRules::to_json)
        .def(py::pickle([](const SegmentRules& self) { return self.to_json(); },
                        [](const std::string& text) { return SegmentRules::from_json(text); }));
    py::class_<CutFinder>(module, "CutFinder")
        .def(py::init<const WindowPlan&>())
        .def("push", &find_cuts);

    py::class_<BlockEncoder> blocks(module, "BlockEncoder");
    blocks
        .def(py::init([](const WindowPlan& plan, const py::object& next, const py::object& flow) {
            return BlockEncoder(plan, listener_of(next), to_flow_function(flow));
        }))
        .def("enter", [](BlockEncoder& self,
                         const ClockTuple& clock) { self.enter(from_tuple<ClockState>(clock)); })
        .def("finish", &BlockEncoder::finish, py::arg("refuse_short") = true);
    def_push(blocks, [](BlockEncoder& self, const Frame& frame, double seconds,
                        std::int64_t number) { self.push(frame, seconds, number); });

    py::class_<WindowEncoder>(module, "WindowEncoder")
        .def(py::init([](const WindowPlan& plan, const py::object& next) {
            return WindowEncoder(plan, listener_of(next));
        }))
        .def("push", &push_block<WindowEncoder>);
    py::class_<WindowScorer>(module, "WindowScorer")
        .def(py::init([](const Model& model, const py::object& next, const py::object& appearance,
                         std::size_t region) {
                 return WindowScorer(model, listener_of(next), to_appearance_function(appearance),
                                     region);
             }),
             py::arg("model"), py::arg("next"), py::arg("appearance") = py::none(),
             py::arg("region") = 0)
        .def("push", &push_block<WindowScorer>);
    py::class_<TableSegmenter>(module, "Segmenter")
        .def(py::init<const SegmentRules&, float>())
        .def("push", &TableSegmenter::push);
}

}  // namespace gbhlfd::python
