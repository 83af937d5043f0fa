"""Recent pictures of a live source, whose frames cannot be fetched again."""

import io
from collections import deque

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gbhlfd.output.thumbnails import zoomed
from gbhlfd.timeline import Segment
from gbhlfd.video import RawFrame, to_rgb
from gbhlfd.video.view import Area

_SECONDS_APART = 0.5
_KEPT = 120
_JPEG_QUALITY = 90


class Snapshots:
    """The last minute. Where an event was is known only later, so they keep their full size."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, bytes]] = deque(maxlen=_KEPT)

    def is_due(self, time: float) -> bool:
        return not self._recent or time - self._recent[-1][0] >= _SECONDS_APART

    def keep(self, frame: RawFrame, time: float) -> None:
        jpeg = io.BytesIO()
        Image.fromarray(to_rgb(frame)).save(jpeg, "JPEG", quality=_JPEG_QUALITY)
        self._recent.append((time, jpeg.getvalue()))

    def thumbnail(self, segment: Segment, crop: Area | None) -> NDArray[np.uint8]:
        middle = (segment.start + segment.end) / 2
        _, jpeg = min(self._recent, key=lambda snapshot: abs(snapshot[0] - middle))
        with Image.open(io.BytesIO(jpeg)) as image:
            return zoomed(np.asarray(image), segment.box, crop)
