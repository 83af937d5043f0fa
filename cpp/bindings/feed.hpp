#pragma once

#include <pybind11/pybind11.h>

#include <array>
#include <cstddef>
#include <optional>

#include "gbhlfd/appearance.hpp"
#include "gbhlfd/frame.hpp"

namespace gbhlfd::python {

/// One frame of a Python video, whose buffers stay pinned while the GIL is released.
class BorrowedFrame {
  public:
    /// `layout` has everything but the pixels. Throws VideoError if a plane is too small for it.
    BorrowedFrame(const Frame& layout, const pybind11::tuple& planes,
                  const pybind11::tuple& strides, const pybind11::object& gaze,
                  const pybind11::object& weights);
    BorrowedFrame(const BorrowedFrame&) = delete;
    BorrowedFrame& operator=(const BorrowedFrame&) = delete;
    BorrowedFrame(BorrowedFrame&&) = delete;
    BorrowedFrame& operator=(BorrowedFrame&&) = delete;
    ~BorrowedFrame() = default;

    [[nodiscard]] const Frame& frame() const { return frame_; }

  private:
    struct Release {
        void operator()(Py_buffer* buffer) const { PyBuffer_Release(buffer); }
    };

    Frame frame_;
    Image weights_;
    std::array<Py_buffer, 3> buffers_{};
    std::array<std::unique_ptr<Py_buffer, Release>, 3> pins_;
};

/// Wraps None or a Python function from two (H, W) uint8 frames to an (H, W, 2) flow.
FlowFunction to_flow_function(const pybind11::object& function);

/// Wraps None or a Python function from a block's middle, in seconds, and a region to a vector.
AppearanceFunction to_appearance_function(const pybind11::object& function);

/// Gives a class the `push` that gbhlfd.features.frame_loop calls. `push` runs without the GIL.
template <typename Target, typename... Bases, typename Push>
void def_push(pybind11::class_<Target, Bases...>& target, Push push) {
    target.def("push", [push](Target& self, const Frame& layout, const pybind11::tuple& planes,
                              const pybind11::tuple& strides, double seconds, std::int64_t number,
                              const pybind11::object& gaze, const pybind11::object& weights) {
        const BorrowedFrame borrowed(layout, planes, strides, gaze, weights);
        const pybind11::gil_scoped_release unlocked;
        return push(self, borrowed.frame(), seconds, number);
    });
}

/// The same for a class that has no use for frame numbers.
template <typename Target>
void def_push(pybind11::class_<Target>& target) {
    def_push(target, [](Target& self, const Frame& frame, double seconds, std::int64_t /*number*/) {
        self.push(frame, seconds);
    });
}

}  // namespace gbhlfd::python
