"""Giving each row of labels the crop of the region that it names."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from gbhlfd.errors import DatasetError, VideoError
from gbhlfd.labels.dataset import Crop, Dataset, Sample
from gbhlfd.video.clip import Clip, ClipOptions
from gbhlfd.video.notes import holding_notes


class RegionRows:
    """The regions are those of ``options``, or else those that a model's ``viewing`` adds."""

    def __init__(self, options: ClipOptions, viewing: Callable[[Clip], Clip] | None) -> None:
        @cache
        def regions_of(video: Path) -> dict[str | None, Crop | None]:
            clip = options.clip(video)
            try:
                with holding_notes():  # They are given when the video is read.
                    return dict((viewing(clip) if viewing else clip).view.places)
            except VideoError as error:
                raise VideoError(f"{video}: {error}") from None

        self._regions_of = regions_of

    def placed(self, dataset: Dataset) -> Dataset:
        """Raises DatasetError if there are several regions, and a row does not say which."""
        return replace(dataset, samples=tuple(map(self._placed, dataset.samples)))

    def in_every_region(self, videos: Iterable[Sample]) -> list[Sample]:
        """For videos without labels."""
        return [
            replace(video, region=name, crop=crop)
            for video in videos
            for name, crop in self._regions_of(video.path).items()
        ]

    def _placed(self, row: Sample) -> Sample:
        regions = {} if row.crop else self._regions_of(row.path)
        if row.indexed and row.indexed.regions and not row.crop:
            regions = dict(row.indexed.view.places)
        if row.region and row.region in regions:
            return replace(row, crop=regions[row.region])
        if len(regions) > 1:
            names = "; ".join(map(str, regions))
            raise DatasetError(
                f"{row.path}: its labels must say which region they are of ({names}), "
                "in a region or crop column"
            )
        return row
