"""A live source: a thread that reads and reconnects, and an iterator over what it has read."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

from gbhlfd.errors import GbhlfdError, VideoError
from gbhlfd.live.address import safe_name
from gbhlfd.live.backlog import Backlog, Schedule
from gbhlfd.live.connections import BusyServerError, connector
from gbhlfd.live.pacing import at_own_pace, in_batches, without_stragglers
from gbhlfd.live.replay import Attempt, new_frames
from gbhlfd.video import RawFrame
from gbhlfd.video.packets import ClosedInputError

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 10.0  # Seconds before another attempt to connect.
_STEADY_SECONDS = 5.0  # After this much video, the pauses start again from the shortest.
_LONGEST_NAP, _JOIN_SECONDS = 0.25, 0.3


class _Report(NamedTuple):
    """It waits until the frames that were read before it have been given."""

    frames_before: int
    listener: Callable[[str], None]
    text: str


class LiveSource:
    """Frames from a camera index or a stream URL, as a context manager to iterate over.

    Times start at zero and always increase, by the real gap across a lost connection. Frame numbers
    count the dropped frames too. Iteration ends after `stop` or at the end of a finite file. It
    raises `VideoError` if the source never opens, or is lost and cannot be regained.

    Args:
        max_lag: Seconds that a frame may be overdue before it is dropped.
        retries: Attempts in a row to regain a lost connection, or None for no limit.
        timeout: Seconds without data after which a stream counts as lost.
        on_status: Gets a line for each loss and recovery, in the thread that iterates.
        on_loss: Gets the cause whenever frames stop coming or an attempt fails, in that thread and
            after the last frame.
        like_camera: Plays a file, local or served, at its own pace, and waits for a source that is
            absent from the start.
        fps: Replaces the times of a local file that is played so.
        batch: Seconds for which frames may gather, which saves time among many sources.
        name: What to call it in place of its address.

    Attributes:
        name: The source without its login, path and query, for messages and outputs.
        reconnects: How many times frames began to arrive again.
    """

    def __init__(
        self,
        source: str,
        *,
        max_lag: float = 0.5,
        retries: int | None = None,
        timeout: float = 10.0,
        on_status: Callable[[str], None] = lambda message: None,
        on_loss: Callable[[str], None] = lambda cause: None,
        like_camera: bool = False,
        fps: float | None = None,
        batch: float = 0.0,
        name: str | None = None,
    ) -> None:
        self.name = name or safe_name(source)
        if not (max_lag > 0 and timeout > 0 and (retries is None or retries >= 0)):
            raise GbhlfdError(
                "max_lag and timeout must be positive and retries not negative, "
                f"got {max_lag}, {timeout} and {retries}"
            )
        self._connect = connector(source, self.name, timeout, may_be_file=like_camera, fps=fps)
        self.reconnects = 0
        self._retries = math.inf if retries is None else retries
        self._timeout, self._like_camera, self._batch = timeout, like_camera, batch
        self._on_status, self._on_loss = on_status, on_loss
        self._backlog = Backlog(max_lag, in_batches=batch > 0)
        self._reports: deque[_Report] = deque()
        self._silent_since = math.inf
        self._error: Exception | None = None
        self._stopped = False
        self._frames_read = 0
        self._last_time = -math.inf
        self._clock_at_time_zero = 0.0
        # A daemon, because a thread that waits on a socket cannot be interrupted.
        self._reader = threading.Thread(target=self._read, name="gbhlfd-live", daemon=True)

    @property
    def dropped(self) -> int:
        """How many frames were left out because the consumer was too slow."""
        return self._backlog.dropped

    def stop(self) -> None:
        """End the iteration. It takes no lock, so a signal handler or any thread may call it."""
        self._stopped = True

    def __enter__(self) -> Self:
        self._silent_since = time.monotonic()
        self._reader.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        self._reader.join(_JOIN_SECONDS)

    def __iter__(self) -> Iterator[RawFrame]:
        if self._reader.ident is None:
            raise RuntimeError("a LiveSource must be entered, in a with statement, to be read")
        told_silence = None
        while not self._stopped:
            frames_read, silent_since = self._frames_read, self._silent_since
            is_over = not self._reader.is_alive() and not self._backlog
            frame = None if is_over else self._backlog.take()
            given = frames_read if frame is None else frame.number
            while self._reports and self._reports[0].frames_before <= given:
                _, listener, text = self._reports.popleft()
                listener(text)
            if frame is not None:
                yield frame
            elif is_over:
                if self._error is not None:
                    raise self._error
                return
            # A camera's driver may hang, and a stream may go on with sound alone.
            elif silent_since != told_silence and time.monotonic() > silent_since + self._timeout:
                told_silence = silent_since
                self._on_loss(f"{self.name}: no frame came for {self._timeout:g} s")

    def _read(self) -> None:
        try:
            self._stay_connected()
        except Exception as error:  # The iterating thread raises it.
            self._error = error

    def _stay_connected(self) -> None:
        failures = 0
        pause = _FIRST_PAUSE
        delivered = previous = Attempt(time.monotonic())
        while not self._stopped:
            # What came at a camera's pace is no file, however it begins next time.
            may_repeat = delivered.was_faster_than_live or not self._like_camera
            attempt = self._attempt(delivered if may_repeat else Attempt(0))
            # A file of unstated length ends as a lost stream does. One more attempt tells them
            # apart: a file is then gone, or starts over.
            is_refused = attempt.frames == 0 and not attempt.is_server_busy
            is_gone = is_refused and previous.was_faster_than_live and not self._like_camera
            is_replay = attempt.frames > 0 and not attempt.has_new_frames
            if is_gone or (is_replay and attempt.failure is None):
                return
            reason = attempt.failure or f"{self.name}: the stream ended"
            failures = 0 if attempt.has_new_frames else failures + 1
            if is_replay and attempt.frames == delivered.frames and delivered.failure:
                raise VideoError(reason)  # A file that breaks off at the same place each time.
            is_over = attempt.is_finite and (attempt.has_new_frames or attempt.failure is None)
            is_final = is_over or not (self._frames_read or self._like_camera)
            if is_final or failures >= self._retries:
                if attempt.failure is None:
                    return
                raise VideoError(reason if is_final else f"{reason}; no retries are left")
            if attempt.video_seconds > _STEADY_SECONDS:
                pause = _FIRST_PAUSE
            self._report(self._on_loss, reason)
            if not attempt.was_faster_than_live:
                self._report(self._on_status, f"{reason}; trying again in {pause:g} s")
            self._sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)
            previous = attempt
            delivered = attempt if attempt.has_new_frames else delivered

    def _attempt(self, previous: Attempt) -> Attempt:
        attempt = Attempt(time.monotonic())
        try:
            with self._connect() as connection:
                attempt.is_finite = connection.is_finite()
                frames = new_frames(connection, attempt, previous)
                self._relay(self._held_back(frames, attempt.is_finite), attempt)
                attempt.is_finite = connection.is_finite()
        except VideoError as error:
            attempt.is_server_busy = isinstance(error, BusyServerError)
            has_ended = isinstance(error, ClosedInputError) and not attempt.is_finite
            # Only the message is kept: the error's cause holds the URL with its password.
            attempt.failure = None if has_ended and attempt.frames else str(error)
        attempt.ended = time.monotonic()
        return attempt

    def _held_back(self, frames: Iterator[RawFrame], is_finite: bool) -> Iterator[RawFrame]:
        if self._like_camera and is_finite:
            frames = at_own_pace(frames, self._sleep)
        elif self._like_camera:
            frames = without_stragglers(frames, self._timeout)
        return in_batches(frames, self._batch, self._sleep) if self._batch else frames

    def _relay(self, frames: Iterator[RawFrame], attempt: Attempt) -> None:
        """Pass one connection's frames to the backlog, on the source's own clock."""
        attempt.offset = attempt.began - self._clock_at_time_zero if self._frames_read else 0.0
        earliest_zero = math.inf
        schedule = Schedule()
        asked = attempt.began
        for frame in frames:
            arrived = time.monotonic()
            if not attempt.has_new_frames:
                attempt.has_new_frames, first_arrived = True, arrived
                if frame.time is None and self._frames_read:
                    attempt.offset = arrived - self._clock_at_time_zero
                self._note_connection()
            attempt.video_seconds = arrived - first_arrived if frame.time is None else frame.time
            self._last_time = max(attempt.offset + attempt.video_seconds, self._last_time + 1e-6)
            # The frame that was held up least tells how the source's clock relates to ours.
            self._clock_at_time_zero = earliest_zero = min(earliest_zero, arrived - self._last_time)
            due = schedule.due(self._last_time, arrived, arrived - asked)
            due = math.inf if attempt.is_finite else due
            self._silent_since = max(due, arrived)
            self._hand_over(frame, due)
            if self._stopped:
                return
            asked = time.monotonic()

    def _hand_over(self, frame: RawFrame, due: float) -> None:
        timed = frame._replace(time=self._last_time, number=self._frames_read)
        # Where arrival stands in for a timestamp, waiting for room would falsify the next one.
        while not (self._stopped or self._backlog.offer(timed, due, evict=frame.time is None)):
            continue
        self._frames_read += 1

    def _note_connection(self) -> None:
        if self._frames_read:
            self.reconnects += 1
            self._report(self._on_status, f"{self.name}: reconnected")

    def _report(self, listener: Callable[[str], None], text: str) -> None:
        self._reports.append(_Report(self._frames_read, listener, text))

    def _sleep(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while not self._stopped and (left := until - time.monotonic()) > 0:
            time.sleep(min(left, _LONGEST_NAP))
