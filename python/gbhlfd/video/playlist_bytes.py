"""A playlist's segments as one stream of bytes, and where in it each segment begins.

FFmpeg's own reader passes over a missing segment in silence, waits for ever on a local playlist
without an end, and fetches segments without the certificates that it was given.
"""

import tempfile
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple, Protocol

lazy import av

from gbhlfd.errors import VideoError
from gbhlfd.video.playlist import Part, Playlist, Segment, parse_playlist

_CHUNK_BYTES = 1 << 16
_MOST_PLAYLIST_BYTES = 1 << 27
_MOST_NESTING = 4
_KEY_BYTES = 16
_SEGMENTS_BEFORE_LIVE_EDGE = 3


class Store(Protocol):
    """Where a playlist's parts are. A part that cannot be had is an OSError."""

    can_grow: bool
    timeout: float

    def open(self, location: str, start: int = 0) -> AbstractContextManager[tuple[BinaryIO, str]]:
        """The bytes from `start` on, and the location at which they were found."""

    def locate(self, playlist: str, name: str) -> str: ...

    def describe(self, segment: Segment) -> str: ...


class Boundary(NamedTuple):
    position: int  # In the stream of bytes.
    seconds: float  # By the lengths that the playlist states.
    is_discontinuous: bool


@dataclass
class Bookmark:
    """The last segment that was read, so that a new connection does not repeat it."""

    number: int | None = None


class PlaylistBytes:
    """A file for PyAV to read.

    Attributes:
        boundaries: Where the segments read so far begin. The reader removes those it has passed.
        is_used_up: Whether the playlist has ended, and an earlier connection has read it all.
        has_lost: Whether any segment so far could not be read.
        failure: Why the bytes ended before the playlist did.
    """

    def __init__(
        self, location: str, name: str, store: Store, bookmark: Bookmark | None = None
    ) -> None:
        self.boundaries: deque[Boundary] = deque()
        self.failure: str | None = None
        self.has_lost = False
        self._store = store
        self._bookmark = bookmark or Bookmark()
        self._position = 0
        self._missing = 0
        self._first_missing = ""
        self._unread = b""
        try:
            for _ in range(_MOST_NESTING):
                self._location, self._playlist = location, self._load(location)
                if not self._playlist.variants:
                    break
                location = self._playlist.variants[0]
        except (OSError, ValueError) as error:
            raise VideoError(f"{name}: cannot open the playlist: {_cause(error)}") from None
        if not self._playlist.segments:
            raise VideoError(f"{name}: cannot open the playlist: it lists no segments")
        self.is_finite = self._playlist.has_ended or not store.can_grow
        self.is_used_up = (
            self.is_finite and self._bookmark.number == self._playlist.segments[-1].number
        )
        self._chunks = self._all_chunks()

    def read(self, size: int) -> bytes:
        self._unread = self._unread or next(self._chunks, b"")
        taken, self._unread = self._unread[:size], self._unread[size:]
        self._position += len(taken)
        return taken

    def close(self) -> None:
        self._chunks.close()

    def take_losses(self) -> str | None:
        """Describes the segments that could not be read since the last call."""
        count, self._missing = self._missing, 0
        segments = "1 segment is" if count == 1 else f"{count} segments are"
        return f"{segments} missing, first {self._first_missing}" if count else None

    def _load(self, location: str) -> Playlist:
        with self._store.open(location) as (file, found_at):
            content = file.read(_MOST_PLAYLIST_BYTES + 1)
        if len(content) > _MOST_PLAYLIST_BYTES:
            raise ValueError(f"it is past the limit of {_MOST_PLAYLIST_BYTES >> 20} MiB")
        return parse_playlist(content, lambda name: self._store.locate(found_at, name))

    def _all_chunks(self) -> Generator[bytes]:
        seconds, header, is_discontinuous = 0.0, None, False
        for segment in self._segments():
            last = self._bookmark.number
            if not self.is_finite and last is not None and segment.number > last + 1:
                expired = segment.number - last - 1
                self._note_missing(expired, "one that the server no longer lists")
                seconds += expired * segment.seconds if self._position else 0.0
            self._bookmark.number = segment.number
            is_discontinuous |= segment.is_discontinuous
            try:
                with closing(self._chunks_of(segment.part, segment.number)) as chunks:
                    first = next(chunks, b"")
                    if not first or first.lstrip().startswith((b"<!", b"<h", b"<?")):
                        raise OSError("it holds no video")
                    if segment.header and segment.header != header:
                        yield from self._chunks_of(segment.header, segment.number)
                        header = segment.header
                    self.boundaries.append(Boundary(self._position, seconds, is_discontinuous))
                    is_discontinuous = False
                    yield first
                    yield from chunks
            except (OSError, ValueError) as error:
                where = f"{self._store.describe(segment)} at {seconds:g} s"
                self._note_missing(1, f"{where} ({_cause(error)})")
            # What a live playlist lost before the first frame is not part of the video.
            seconds += segment.seconds if self._position or self.is_finite else 0.0

    def _note_missing(self, count: int, description: str) -> None:
        if not self._missing:
            self._first_missing = description
        self._missing += count
        self.has_lost = True

    def _segments(self) -> Iterator[Segment]:
        playlist, last = self._playlist, self._bookmark.number
        if self.is_finite and last is None:
            yield from playlist.segments
            return
        if last is None or last > playlist.segments[-1].number:  # The server may have restarted.
            self._bookmark.number = None
            last = playlist.segments[-_SEGMENTS_BEFORE_LIVE_EDGE:][0].number - 1
        length = max(segment.seconds for segment in playlist.segments)
        while True:
            waited_until = time.monotonic() + max(self._store.timeout, 3 * length)
            while not (new := [s for s in playlist.segments if s.number > last]):
                if playlist.has_ended:
                    self.is_finite = True
                    return
                if time.monotonic() > waited_until:
                    self.failure = "the playlist has stopped growing"
                    return
                time.sleep(min(max(length / 2, 0.1), self._store.timeout))
                try:
                    playlist = self._load(self._location)
                except (OSError, ValueError) as error:
                    self.failure = _cause(error)
                    return
            yield from new
            last = new[-1].number

    def _chunks_of(self, part: Part, number: int) -> Generator[bytes]:
        if part.key is not None:
            with self._store.open(part.key.location) as (file, _):
                key = file.read(_KEY_BYTES)
            iv = int(part.key.iv, 16) if part.key.iv else number
            yield from _decrypted(self._chunks_of(part._replace(key=None), number), key, iv)
            return
        wanted = part.byte_range
        with self._store.open(part.location, wanted.start if wanted else 0) as (file, _):
            left = len(wanted) if wanted else float("inf")
            while left and (chunk := file.read(int(min(left, _CHUNK_BYTES)))):
                left -= len(chunk)
                yield chunk
            if wanted and left:
                raise OSError("it is cut short")


def _decrypted(chunks: Iterator[bytes], key: bytes, iv: int) -> Iterator[bytes]:
    """Python has no AES, and FFmpeg's takes a file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "segment")
        with path.open("wb") as file:
            file.writelines(chunks)
        options = {"key": key.hex(), "iv": f"{iv:032x}"}
        try:
            with av.open(f"crypto:file:{path}", format="data", container_options=options) as plain:
                yield from (bytes(packet) for packet in plain.demux() if packet.size)
        except av.FFmpegError as error:
            raise OSError("it cannot be decrypted") from error


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
