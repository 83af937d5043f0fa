"""Watching each source in a thread of its own, until all have ended or are told to stop."""

import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import closing

from gbhlfd.cli.alarms.announcer import STOPPED, Announcer
from gbhlfd.cli.alarms.outlets import Outlets
from gbhlfd.cli.alarms.sources import Source
from gbhlfd.cli.lost_terminal import stopping_gently
from gbhlfd.cli.terminal import say
from gbhlfd.errors import masked
from gbhlfd.features.frame_loop import naming
from gbhlfd.inference.stream import Stream
from gbhlfd.labels.watch_log import Line
from gbhlfd.live import LiveSource, is_live
from gbhlfd.video import RawFrame, raw_frames

_POLL_SECONDS = 0.5
# More sources than these push each other out of the processor's cache between two frames.
_FEW_SOURCES, _BATCH_SECONDS = 8, 0.2
# For an alarm, a late frame is better than a lost one.
_MOST_LAG = 2.0


class Watcher:
    """One of so many `sources`. `error` holds what ended it, if anything did."""

    def __init__(
        self,
        source: Source,
        stream: Stream,
        labels: Collection[str],
        send: Callable[[Line, RawFrame | None], None],
        timeout: float,
        *,
        keeps_frames: bool,
        sources: int,
        fps: float | None = None,
    ) -> None:
        self.error: Exception | None = None
        self.is_stopped = False
        self._address = source.address
        self._announcer = Announcer(source.name, stream, labels, send, keeps_frames=keeps_frames)
        self._live = LiveSource(
            source.address,
            timeout=timeout,
            max_lag=_MOST_LAG,
            on_loss=self._lose,
            like_camera=True,
            fps=fps,
            batch=_BATCH_SECONDS if sources > _FEW_SOURCES else 0,
            name=source.name,
        )
        self._frames = 0
        self.thread = threading.Thread(target=self._run, name="gbhlfd-watch", daemon=True)

    def check(self) -> None:
        """A camera may come later, but a file that cannot be read will not."""
        if not is_live(self._address):
            with closing(raw_frames(self._address)) as frames:
                next(frames)

    def stop(self) -> None:
        self.is_stopped = True
        self._live.stop()

    def losses(self) -> list[str]:
        cause = "frames are being dropped, because the machine does not keep up"
        return [f"{self._live.name}: {cause}"] if self._live.dropped else []

    def totals(self) -> str:
        losses = f"{self._live.dropped} dropped, {self._live.reconnects} reconnections"
        return f"{self._live.name}: {self._frames} frames, {losses}"

    def _run(self) -> None:
        try:
            self._follow()
            self._lose(STOPPED if self.is_stopped else "the video ended")
        except Exception as error:  # The other sources go on.
            self.error = error
            self._lose(masked(str(error)))
            say(f"error: {error}")

    def _follow(self) -> None:
        with self._live as live, naming(live.name):
            for frame in live:
                self._announcer.see(frame)
                self._frames += 1

    def _lose(self, cause: str) -> None:
        self._announcer.lose(cause.removeprefix(f"{self._live.name}: "))


def _wait_for(watchers: Sequence[Watcher], outlets: Outlets) -> None:
    """Meanwhile it warns, once each, of what is being lost."""
    told: set[str] = set()
    for watcher in watchers:
        while watcher.thread.is_alive():
            watcher.thread.join(_POLL_SECONDS)
            losses = {*outlets.losses(), *(loss for each in watchers for loss in each.losses())}
            for loss in sorted(losses - told):
                say(f"warning: {loss}")
            told |= losses


def watch_all(watchers: Sequence[Watcher], outlets: Outlets, first_lines: Sequence[Line]) -> None:
    def stop() -> None:
        for watcher in watchers:
            watcher.stop()

    # An alarm must not fall silent because nobody reads what it prints.
    with stopping_gently(stop, outlives_reader=not outlets.only_prints):
        for line in first_lines:
            outlets.send(line)
        for watcher in watchers:
            watcher.thread.start()
        _wait_for(watchers, outlets)
        outlets.drain(is_in_a_hurry=lambda: watchers[0].is_stopped)
        outlets.close()
        for watcher in watchers:
            say(watcher.totals())
