"""Video action recognition at thousands of frames per second on one CPU core."""

from gbhlfd.errors import DatasetError, GbhlfdError, GbhlfdWarning, ModelError, VideoError
lazy from gbhlfd._core import version as _version
lazy from gbhlfd.estimators.aggregators import FisherVector, Vlad
lazy from gbhlfd.estimators.classifier import ActionClassifier, load
lazy from gbhlfd.estimators.encoder import VideoEncoder
lazy from gbhlfd.estimators.network import NetworkClassifier
lazy from gbhlfd.features.descriptors import Description, describe
lazy from gbhlfd.features.flow_and_saliency import gaze_region, optical_flow, saliency
lazy from gbhlfd.features.integral_video import IntegralVideo
lazy from gbhlfd.inference.stream import Stream
lazy from gbhlfd.labels import read_datasets
lazy from gbhlfd.project.project import Project
lazy from gbhlfd.recipe import Recipe
lazy from gbhlfd.timeline import Segment, Timeline
lazy from gbhlfd.video import read_video
lazy from gbhlfd.video.clip import Clip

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


def __getattr__(name: str) -> str:
    if name == "__version__":
        return _version()
    raise AttributeError(f"module 'gbhlfd' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
