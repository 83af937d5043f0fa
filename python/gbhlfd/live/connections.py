"""One connection to a camera or a stream. Every failure is a `VideoError` without secrets."""

import errno
import itertools
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import numpy as np
lazy import av
lazy from av.container import InputContainer

from gbhlfd.errors import GbhlfdWarning, VideoError
from gbhlfd.live.address import URL_SCHEMES, is_camera, is_live, is_stream
from gbhlfd.live.certificates import certificate_fault, ffmpeg_tls_options, shake_hands
from gbhlfd.live.web import CertificateError, Web
from gbhlfd.video import Layout, RawFrame, container_frames, raw_frames
from gbhlfd.video.container import DECODER_OPTIONS, LIVE_OPTIONS, open_playlist, playlist_of
from gbhlfd.video.playlist_bytes import Bookmark, PlaylistBytes

# A redirect or a session description names further inputs, which must not be local files.
_PROTOCOLS = "crypto,http,httpproxy,https,rtmp,rtmps,rtp,srt,srtp,tcp,tls,udp"
# Over UDP a busy machine loses packets, and sound would hide that the pictures have stopped.
_RTSP_OPTIONS = {"rtsp_flags": "prefer_tcp", "allowed_media_types": "video"}
_TLS_PORTS = {"rtmps": 443, "rtsps": 322}
# Their size is that of a list of parts, which says nothing about the video's end.
_LIST_FORMATS = frozenset({"dash", "sdp"})
_FORMAT_HAS_NO_TIMESTAMPS = 0x80  # AVFMT_NOTIMESTAMPS


class BusyServerError(VideoError):
    """The server is there, and may give the stream later."""


class Connection(NamedTuple):
    frames: Iterator[RawFrame]  # Their times start at zero, or are None if the source has none.
    is_finite: Callable[[], bool]  # Whether the server has said where the video ends.
    may_be_file: bool = False
    first_stamp: int | None = None


def connector(
    source: str, name: str, timeout: float, *, may_be_file: bool, fps: float | None = None
) -> Callable[[], AbstractContextManager[Connection]]:
    """A function that connects to `source` each time that it is called."""
    if may_be_file and not is_live(source):
        return partial(_open_file, source, fps)
    if is_camera(source):
        # Imported here, in the caller's thread and before anything imports PyAV.
        return partial(_open_camera, _import_opencv(name), int(source), name)
    if is_stream(source):
        return partial(_open_stream, source, name, timeout, Bookmark())
    raise VideoError(f"{name}: not a camera index or a URL of {', '.join(URL_SCHEMES)}")


@contextmanager
def _open_file(path: str, fps: float | None) -> Iterator[Connection]:
    with closing(raw_frames(path, fps=fps)) as frames:
        yield Connection((f._replace(time=f.seconds()) for f in frames), is_finite=lambda: True)


@contextmanager
def _open_stream(url: str, name: str, timeout: float, bookmark: Bookmark) -> Iterator[Connection]:
    scheme, separator, rest = url.partition("://")
    url = scheme.lower() + separator + rest
    with ExitStack() as stack:
        is_playlist = _is_web(url) and url.partition("?")[0].lower().endswith((".m3u8", ".m3u"))
        container = None if is_playlist else _open_with_ffmpeg(url, name, timeout, stack)
        if container is None:
            segments = PlaylistBytes(url, name, Web(timeout), bookmark)
            if segments.is_used_up:
                yield Connection(iter(()), lambda: True)
                return
            container = stack.enter_context(open_playlist(segments, name))
        frames = stack.enter_context(closing(container_frames(container, name)))
        if playlist := playlist_of(container):
            yield Connection(_telling_losses(frames, playlist, name), lambda: playlist.is_finite)
            return
        is_finite = _is_finite(container)
        connection = Connection(frames, lambda: is_finite, True, container.start_time)
        # FFmpeg makes up times for these, such as Motion JPEG, at a rate that it cannot know.
        if container.format.flags & _FORMAT_HAS_NO_TIMESTAMPS and not is_finite:
            connection = connection._replace(frames=(f._replace(time=None) for f in frames))
        yield connection


def _is_web(url: str) -> bool:
    return url.startswith(("http:", "https:"))


def _open_with_ffmpeg(
    url: str, name: str, timeout: float, stack: ExitStack
) -> InputContainer | None:
    """None if the URL turns out to be a playlist."""
    options = LIVE_OPTIONS | stack.enter_context(ffmpeg_tls_options())
    options |= _RTSP_OPTIONS if url.startswith("rtsp") else {}
    options["protocol_whitelist"] = _PROTOCOLS
    options["format_whitelist"] = ",".join(av.formats_available - {"hls"})
    # Any URL may redirect to TLS, but most do not. catch_warnings is not safe among threads.
    warnings.filterwarnings("ignore", ".*tls_verify", av.error.UnusedOptionWarning)
    try:
        container = av.open(
            url, options=DECODER_OPTIONS, container_options=options, timeout=timeout
        )
    except av.FFmpegError as error:
        if error.errno == errno.EINVAL and _is_web(url):
            return None
        cause = "no video arrived in time" if isinstance(error, av.ExitError) else error.strerror
        if error.errno == errno.EIO:
            cause = _certificate_fault(url, timeout) or cause
        kind = BusyServerError if isinstance(error, av.HTTPServerError) else VideoError
        raise kind(f"{name}: cannot open the stream: {cause}") from None
    return stack.enter_context(container)


def _certificate_fault(url: str, timeout: float) -> str | None:
    """FFmpeg says only "Input/output error", so Python connects again to learn why."""
    try:
        parts = urlsplit(url)
        if _is_web(url):
            with Web(timeout).open(url):
                pass
        elif parts.scheme in _TLS_PORTS:
            shake_hands(parts.hostname or "", parts.port or _TLS_PORTS[parts.scheme], timeout)
    except CertificateError as error:
        return str(error)
    except (OSError, ValueError) as error:
        return certificate_fault(error)
    return None


def _telling_losses(
    frames: Iterator[RawFrame], playlist: PlaylistBytes, name: str
) -> Iterator[RawFrame]:
    """A live playlist has no end at which to sum up what it lost."""
    for frame in frames:
        if not playlist.is_finite and (losses := playlist.take_losses()):
            warnings.warn(f"{name}: {losses}", GbhlfdWarning, stacklevel=2)
        yield frame
    if playlist.failure:
        raise VideoError(f"{name}: reading failed: {playlist.failure}")


def _is_finite(container: InputContainer) -> bool:
    has_size = container.format.name not in _LIST_FORMATS and (container.size or 0) > 0
    return has_size or (container.duration or 0) > 0


def _import_opencv(name: str) -> Any:
    try:
        import cv2
    except ImportError as error:
        raise VideoError(f"{name} needs OpenCV: pip install 'gbhlfd[opencv]' ({error})") from error
    return cv2


@contextmanager
def _open_camera(cv2: Any, index: int, name: str) -> Iterator[Connection]:
    capture = cv2.VideoCapture(index)
    try:
        if not capture.isOpened():
            raise VideoError(f"{name}: cannot open it; it may be missing, in use or not permitted")
        yield Connection(_camera_frames(capture, name), is_finite=lambda: False)
    finally:
        capture.release()


def _camera_frames(capture: Any, name: str) -> Iterator[RawFrame]:
    """Yield frames without times, since many drivers give none, or wrong ones."""
    layout = None
    for number in itertools.count():
        succeeded, image = capture.read()
        if not succeeded:
            raise VideoError(f"{name}: it gives no frames")
        is_grey = image.ndim == 2 or image.shape[2] < 3
        planes = np.atleast_3d(image)
        pixels = np.ascontiguousarray(planes[..., 0] if is_grey else planes[..., :3])
        found = Layout(pixels.shape[1], pixels.shape[0], "grey" if is_grey else "bgr")
        if layout is None or layout != found:
            layout = found
        yield RawFrame(None, number, (pixels,), (pixels[0].size,), layout)
