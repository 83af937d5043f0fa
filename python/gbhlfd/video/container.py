"""Opening a local file with FFmpeg, and finding the video in it."""

import stat
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

lazy import av
lazy from av.container import InputContainer
lazy from av.stream import Disposition
lazy from av.video.stream import VideoStream

from gbhlfd.errors import VideoError
from gbhlfd.video.frame import MAX_PIXELS, check_size
from gbhlfd.video.listed import LocalFiles, listed_files
from gbhlfd.video.long_mp4 import LongMp4
from gbhlfd.video.mp4_tables import UnusualError
from gbhlfd.video.playlist import is_playlist
from gbhlfd.video.playlist_bytes import PlaylistBytes

_DEMUXER_OPTIONS = {
    # Concat files name further inputs, which must be local too.
    "protocol_whitelist": "file",
    # The rate comes from timestamps, so FFmpeg need not read ahead to guess it.
    "fpsprobesize": "0",
}
# Microseconds. No frame comes out while FFmpeg studies a stream, by default for up to 7 s.
LIVE_OPTIONS = {"analyzeduration": "500000", "fpsprobesize": "0"}
# Stops a decoder before it allocates. It counts row padding, so check_size has the exact limit.
DECODER_OPTIONS = {"max_pixels": str(MAX_PIXELS + MAX_PIXELS // 16)}

# FFmpeg would draw a text file as a scrolling terminal.
_TEXT_CODECS = frozenset({"ansi", "bintext", "idf", "xbin"})
_PICTURE_CODECS = frozenset({"bmp", "gif", "mjpeg", "png", "webp"})
_FIRST_MP4_BOXES = (b"ftyp", b"mdat", b"wide")

# By the id of each open container that reads one, since a container takes no attributes.
_playlists: dict[int, PlaylistBytes] = {}


@contextmanager
def open_file(path: Path, name: str) -> Iterator[InputContainer]:
    head = _first_bytes(path, name)
    if is_playlist(head):
        with open_playlist(PlaylistBytes(str(path), name, LocalFiles()), name) as container:
            yield container
        return
    # A concat file does not say how long its parts are, so no time after a lost one is known.
    for part in listed_files(path):
        if is_playlist(_first_bytes(part, f"{name}: its part {part}")):
            raise VideoError(f"{name}: its part {part} is a playlist; name the segments instead")
    try:
        # PyAV takes a Path for a file's name alone, where in a string ":" and "%d" mean more.
        container = av.open(path, options=DECODER_OPTIONS, container_options=_DEMUXER_OPTIONS)
    except av.FFmpegError as error:
        raise VideoError(f"{name}: {_why_unreadable(head)}") from error
    with container:
        yield container


@contextmanager
def open_video(path: Path, name: str) -> Iterator[InputContainer]:
    """Like `open_file`, for a caller that only seeks and reads the packets of the video stream."""
    with ExitStack() as stack:

        def open_copy(copy: BinaryIO) -> InputContainer:
            options = _DEMUXER_OPTIONS | {"protocol_whitelist": "none"}
            opened = av.open(copy, "r", options=DECODER_OPTIONS, container_options=options)
            return stack.enter_context(opened)

        container = None
        if _first_bytes(path, name)[4:8] == b"ftyp":
            with suppress(UnusualError, OSError, av.FFmpegError):
                file = stack.enter_context(path.open("rb"))
                long_file = stack.enter_context(closing(LongMp4(file, name, open_copy)))
                container = cast("InputContainer", long_file)
        yield container or stack.enter_context(open_file(path, name))


@contextmanager
def open_playlist(segments: PlaylistBytes, name: str) -> Iterator[InputContainer]:
    # A segment may not name further inputs.
    options = _DEMUXER_OPTIONS | {"protocol_whitelist": "none"}
    if not segments.is_finite:
        options |= LIVE_OPTIONS
    with closing(segments):
        try:
            container = av.open(segments, "r", options=DECODER_OPTIONS, container_options=options)
        except av.FFmpegError:
            cause = segments.failure or segments.take_losses() or "its segments are not video"
            raise VideoError(f"{name}: cannot open the playlist: {cause}") from None
        with container:
            _playlists[id(container)] = segments
            try:
                yield container
            finally:
                del _playlists[id(container)]


def playlist_of(container: InputContainer) -> PlaylistBytes | None:
    return _playlists.get(id(container))


def video_stream(container: InputContainer, name: str) -> VideoStream:
    """The main video stream, set up to decode on one thread."""
    artwork = Disposition.attached_pic | Disposition.timed_thumbnails
    streams = [stream for stream in container.streams.video if not stream.disposition & artwork]
    if not streams:
        raise VideoError(f"{name}: no video stream")
    decodable = [stream for stream in streams if stream.codec_context is not None]
    if not decodable:
        raise VideoError(f"{name}: no decoder for its video codec")
    # Some muxers store a cover as an ordinary track.
    stream = max(decodable, key=lambda s: (s.frames != 1, s.name not in _PICTURE_CODECS))
    codec = stream.codec_context
    if codec.name in _TEXT_CODECS:
        raise VideoError(f"{name}: not a video, but text")
    check_size(codec.width, codec.height, name)
    if not codec.is_open:
        codec.thread_count = 1
        codec.options = dict(DECODER_OPTIONS)
    return stream


def _first_bytes(path: Path, name: str) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise OSError(0, "not a regular file")
        with path.open("rb") as file:
            head = file.read(16)
    except FileNotFoundError, ValueError:
        # The cause would show a URL whole.
        hint = " (a video is a local path, not a URL)" if ":/" in name[2:] else ""
        raise VideoError(f"{name}: no such file{hint}") from None
    except OSError as error:
        raise VideoError(f"{name}: {error.strerror}") from None
    if not head:
        raise VideoError(f"{name}: empty file")
    return head


def _why_unreadable(head: bytes) -> str:
    if head[4:8] in _FIRST_MP4_BOXES:
        return "incomplete file: its index is missing or damaged, as when a recording is cut off"
    return "not a video, or its header is damaged"
