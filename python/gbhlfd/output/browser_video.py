"""Which video files a browser plays as they are."""

from pathlib import Path

from gbhlfd.video.container import open_file, video_stream

BROWSER_TYPES = {".mp4": "video/mp4", ".m4v": "video/mp4", ".mov": "video/mp4"}
_CODECS = frozenset({"h264", "vp9"})


def browser_seconds(path: Path) -> float | None:
    """The length that a browser gives the file, or None if it may not play it from time zero."""
    if path.suffix.lower() not in BROWSER_TYPES or not path.is_file():
        return None
    with open_file(path, str(path)) as container:
        stream = video_stream(container, str(path))
        is_plain = (
            "mp4" in container.format.name
            and len(container.streams.video) == 1
            and stream.name in _CODECS
            and stream.codec_context.pix_fmt in ("yuv420p", "yuvj420p")
            and not stream.start_time
        )
        if not is_plain or stream.duration is None:
            return None
        return float(stream.duration * (stream.time_base or 0))
