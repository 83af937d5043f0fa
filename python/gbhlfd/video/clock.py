"""Turning a stream's timestamps into seconds that start at zero and always increase."""

import math

lazy from av.video.stream import VideoStream

from gbhlfd.video.frame import DEFAULT_FPS
from gbhlfd.video.stamps import MAX_REORDER

# These store decoding times only. FFmpeg's guesses at presentation times come out shuffled.
_FORMATS_WITHOUT_PTS = frozenset({"asf", "avi"})
_FORMAT_MAY_BE_SPLICED = 0x200  # AVFMT_TS_DISCONT
# In formats made to be spliced (MPEG-TS), a longer gap is taken for a pause in the recording.
_LONGEST_LOSS_SECONDS = 10


class Clock:
    """Gives each frame its time. Feed it frames in the order in which they are shown.

    Inside, time is in the stream's ticks, so that regular stamps give exact times.
    """

    def __init__(self, stream: VideoStream, start: float = 0.0) -> None:
        """`start` is the time of the first frame, where frames before it are known to be lost."""
        container_format = stream.container.format
        self.ticks_per_second = float(1 / stream.time_base) if stream.time_base else DEFAULT_FPS
        self.uses_dts = container_format.name in _FORMATS_WITHOUT_PTS
        self.may_be_spliced = bool(container_format.flags & _FORMAT_MAY_BE_SPLICED)
        self._stated_step = self.ticks_per_second / float(stream.guessed_rate or DEFAULT_FPS)
        self._longest_loss = math.inf
        if self.may_be_spliced:
            self._longest_loss = _LONGEST_LOSS_SECONDS * self.ticks_per_second
        self._start = start * self.ticks_per_second
        self._shortest_step = math.inf
        self._longest_step = 0.0
        self._origin: float | None = None
        self._first_dts: int | None = None
        self._last = -math.inf
        self._last_stamp = -math.inf

    def time(self, pts: int | None, dts: int | None, duration: int | None) -> float:
        stamp = dts if self.uses_dts else pts
        if stamp is not None and self._origin is not None:
            ticks = stamp - self._origin
            if ticks > self._last:
                step = stamp - self._last_stamp
                if 0 < step < self._shortest_step:
                    self._shortest_step = step
                if self._longest_step < step < self._longest_loss:
                    self._longest_step = step
                self._last = ticks
                self._last_stamp = stamp
                return ticks / self.ticks_per_second
        self._last = self._mend(stamp, dts, self._step(duration))
        return self._last / self.ticks_per_second

    @property
    def has_gap(self) -> bool:
        """Whether any step so far had room for another frame."""
        return self._longest_step > 1.5 * self._shortest_step

    def end(self, duration: int | None) -> float:
        """When the latest frame, which states this duration, stops being shown."""
        return (self._last + self._step(duration)) / self.ticks_per_second

    def stamp_at(self, time: float) -> int | None:
        """Where to seek for a time, or None if the frames so far had no stamps."""
        return None if self._origin is None else int(self._origin + time * self.ticks_per_second)

    def jump(self, pts: int | None, dts: int | None) -> float | None:
        """The time of the first frame after a seek, or None if it has no stamp."""
        stamp = dts if self.uses_dts else pts
        if stamp is None or self._origin is None:
            return None
        self._last = stamp - self._origin
        self._last_stamp = stamp
        return self._last / self.ticks_per_second

    def _step(self, duration: int | None) -> float:
        # Where the only steps so far were pauses, they say nothing about a frame's length.
        if self._shortest_step >= self._longest_loss:
            return duration or self._stated_step
        # AVI states one tick for every frame, however fine its ticks are.
        return max(duration or 0, self._shortest_step)

    def _mend(self, stamp: int | None, dts: int | None, step: float) -> float:
        """The ticks of a frame whose stamp is the first, missing, or out of line."""
        expected = max(self._last + step, self._start)
        if stamp is None:
            return expected
        back = self._last_stamp - stamp
        self._last_stamp = stamp
        if self._origin is None:
            self._origin = stamp - expected
            self._first_dts = dts if expected == self._start else None
            return expected
        ticks = stamp - self._origin
        if 0 < back <= MAX_REORDER * step and self._dts_is_ahead(dts, ticks):
            # Copied from an AVI along with its shuffled stamps. The decoding times are in order.
            self.uses_dts = True
            self._origin = (self._first_dts or 0) - self._start
        elif back > step or self._last - ticks > MAX_REORDER * step:
            self._origin = stamp - expected
            return expected
        # A short step lets the stamps catch up, so that repeated ones do not add up to a drift.
        return self._last + step / 2

    def _dts_is_ahead(self, dts: int | None, ticks: float) -> bool:
        if self.uses_dts or dts is None or self._first_dts is None:
            return False
        return dts - self._first_dts + self._start > ticks
