"""Optical flows that Python computes and hands to the core."""

from typing import Any

lazy import numpy as np
lazy from numpy.typing import ArrayLike, NDArray

from gbhlfd.errors import ModelError
lazy from gbhlfd.recipe import FlowFunction, Recipe

_NEEDS = {
    "given": "the same flow function, passed as gbhlfd.load(path, flow=function)",
    "opencv_farneback": "OpenCV (the opencv extra)",
    "opencv_dis": "OpenCV (the opencv extra)",
}


def flow_requirement(recipe: Recipe) -> str | None:
    """In words, what a model with this recipe needs beyond its file."""
    method = recipe.outside_flow
    return method and f"flow={method} needs {_NEEDS[method]}, and in C++ a FlowFunction"


def flow_function(recipe: Recipe) -> FlowFunction | None:
    """None if the core computes the flow, or the recipe needs none."""
    method = recipe.outside_flow
    if method is None:
        return None
    if method == "given":
        if recipe.flow_function is None:
            raise ModelError(flow_requirement(recipe))
        return recipe.flow_function
    try:
        import cv2
    except ImportError:
        raise ModelError(flow_requirement(recipe)) from None

    def opencv_flow(first: NDArray[np.uint8], second: NDArray[np.uint8]) -> ArrayLike:
        # A new one each time, because DIS keeps the settings that it picks for a small frame.
        estimator: Any
        if method == "opencv_dis":
            estimator = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        else:
            estimator = cv2.FarnebackOpticalFlow.create(
                5, 0.5**0.5, False, 10, 2, 7, 1.5, cv2.OPTFLOW_FARNEBACK_GAUSSIAN
            )
        flow: ArrayLike = estimator.calc(first, second, None)
        return flow

    return opencv_flow
