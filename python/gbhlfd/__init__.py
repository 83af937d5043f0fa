"""Video action recognition at thousands of frames per second on one CPU core."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gbhlfd.errors import DatasetError, GbhlfdError, GbhlfdWarning, ModelError, VideoError

if TYPE_CHECKING:
    from gbhlfd.estimators.aggregators import FisherVector, Vlad
    from gbhlfd.estimators.classifier import ActionClassifier, load
    from gbhlfd.estimators.encoder import VideoEncoder
    from gbhlfd.estimators.network import NetworkClassifier
    from gbhlfd.features.descriptors import Description, describe
    from gbhlfd.features.flow_and_saliency import gaze_region, optical_flow, saliency
    from gbhlfd.features.integral_video import IntegralVideo
    from gbhlfd.inference.stream import Stream
    from gbhlfd.labels import read_datasets
    from gbhlfd.project.project import Project
    from gbhlfd.recipe import Recipe
    from gbhlfd.timeline import Segment, Timeline
    from gbhlfd.video import read_video
    from gbhlfd.video.clip import Clip

__all__ = [
    "ActionClassifier",
    "Clip",
    "DatasetError",
    "Description",
    "FisherVector",
    "GbhlfdError",
    "GbhlfdWarning",
    "IntegralVideo",
    "ModelError",
    "NetworkClassifier",
    "Project",
    "Recipe",
    "Segment",
    "Stream",
    "Timeline",
    "VideoEncoder",
    "VideoError",
    "Vlad",
    "describe",
    "gaze_region",
    "load",
    "optical_flow",
    "read_datasets",
    "read_video",
    "saliency",
]

# Each is imported on first use: scikit-learn alone takes longer to import than a prediction.
_MODULES = {
    "video.clip": ["Clip"],
    "features.descriptors": ["Description", "describe"],
    "inference.stream": ["Stream"],
    "estimators.aggregators": ["FisherVector", "Vlad"],
    "estimators.classifier": ["ActionClassifier", "load"],
    "estimators.encoder": ["VideoEncoder"],
    "estimators.network": ["NetworkClassifier"],
    "features.integral_video": ["IntegralVideo"],
    "labels": ["read_datasets"],
    "features.flow_and_saliency": ["gaze_region", "optical_flow", "saliency"],
    "project.project": ["Project"],
    "recipe": ["Recipe"],
    "timeline": ["Segment", "Timeline"],
    "video": ["read_video"],
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("gbhlfd._core").version()
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"gbhlfd.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'gbhlfd' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
