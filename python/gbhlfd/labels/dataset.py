"""What every form of labels is read into."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gbhlfd.errors import DatasetError
from gbhlfd.labels.project_folder import ProjectVideo

Split = Literal["train", "test"]
Crop = tuple[int, int, int, int]

# The label of an interval that was watched and holds nothing. It is never a class.
BACKGROUND = "background"


class NoLabelsError(DatasetError):
    """Nothing is wrong with the labels but that there are none."""


@dataclass(frozen=True, slots=True)
class Sample:
    """A labelled clip, or a labelled interval of a video.

    An interval has both `start` and `end`, in seconds; an `end` of `math.inf` is the end of the
    video. `origin` says where the sample was written, such as "clips.csv, row 7". `watched` is
    the start and end of the part of the video that was scored, if the labels name one. `crop`
    is the x, y, width and height of the part of the picture, and `region` is that part's name.
    `subjects` has an entry, perhaps empty, for each column that says who is seen. `indexed` is
    the video as a project holds it, if the labels are that project's. `length` is the video's
    in seconds, if the labels state it.
    """

    path: Path
    label: str
    group: str | None = None
    split: Split | None = None
    start: float | None = None
    end: float | None = None
    gaze: Path | None = None
    origin: str = ""
    watched: tuple[float, float] | None = None
    crop: Crop | None = None
    region: str | None = None
    subjects: tuple[str, ...] = ()
    indexed: ProjectVideo | None = None
    length: float | None = None


@dataclass(frozen=True)
class Dataset:
    """Samples that are all clips or all intervals, and that all have a split or all lack one."""

    name: str
    samples: tuple[Sample, ...]

    @property
    def has_intervals(self) -> bool:
        return any(sample.start is not None for sample in self.samples)
