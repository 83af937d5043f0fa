"""Reading the video of a long MP4 file in constant memory.

FFmpeg holds some 45 bytes for every frame of every track while such a file is open, and nearly
twice that while opening it. So it is shown a copy with only the first frames, from which it sets up
the stream and its decoder. The packets are then read here, by the file's own tables.
"""

from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from itertools import chain, islice, pairwise
from typing import Any, BinaryIO

import numpy as np
lazy import av
lazy from av import Packet
lazy from av.container import InputContainer
lazy from av.video.stream import VideoStream

from gbhlfd.errors import VideoError
from gbhlfd.video.mp4_tables import Box, Samples, Tables, require

# For a shorter file, FFmpeg's own index is a few megabytes.
_FEWEST_FRAMES = 2**15
# FFmpeg decodes up to 20 frames to learn about a stream.
_COPIED_FRAMES = 32
# FFmpeg passes their samples on as they are stored.
_CODECS = frozenset({"h264", "hevc", "mpeg4"})
_WAY_TO_TABLES = (b"mdia", b"minf", b"stbl")


class LongMp4:
    """Stands in for a PyAV container with one video stream. Raises UnusualError for a file that is
    short, damaged, or in any way not plain."""

    def __init__(
        self, file: BinaryIO, name: str, open_copy: Callable[[BinaryIO], InputContainer]
    ) -> None:
        self._file, self._name, self.size = file, name, file.seek(0, 2)
        whole = Box(file, b"", 0, self.size)
        track = _only_video_track(whole.find(b"moov"))
        self._tables = Tables(track.find(*_WAY_TO_TABLES))
        require(self._tables.count >= _FEWEST_FRAMES)
        head = next(iter(self._tables))
        ticks, last_shown = self._check(head)
        copy = _short_copy(whole, track, self._tables, head, ticks)
        self._copy = open_copy(BytesIO(copy))
        require(len(self._copy.streams.video) == 1)
        stream = self._copy.streams.video[0]
        require(stream.codec_context is not None and stream.name in _CODECS)
        require(stream.codec_context.format is not None)
        theirs = [_fields(packet) for packet in islice(self._copy.demux(stream), _COPIED_FRAMES)]
        require(theirs and None not in theirs[0])
        # An edit list moves all stamps alike, and may hide the first or the last frames.
        self._first_pts, self._first_dts = theirs[0][0] - int(head.delay[0]), theirs[0][1]
        edit_start = _edit_start(track)
        require(edit_start is None or last_shown - edit_start < (stream.duration or 0))
        self._seek_lead = (self._first_pts if edit_start is None else theirs[0][0]) - theirs[0][1]
        require(theirs == [_fields(p) for p in islice(self._read(self._tables), _COPIED_FRAMES)])
        self._packets = self._read(self._tables)

    def close(self) -> None:
        """The reader refers back to this object, which would keep both until Python collects."""
        self._packets = iter(())

    def __getattr__(self, name: str) -> Any:
        if name not in ("duration", "format", "streams"):
            raise AttributeError(name)
        return getattr(self._copy, name)

    def demux(self, stream: VideoStream) -> Iterator[Packet[Any]]:
        return self._packets

    def seek(self, offset: int, *, stream: VideoStream) -> None:
        """To the last key frame at or before a stamp."""
        latest, later = offset - self._seek_lead - self._first_dts, iter(self._tables)
        from_key: list[Samples] = []
        for samples in later:
            from_key.append(samples)
            if len(keys := np.flatnonzero(samples.is_key & (samples.dts <= latest))):
                from_key = [Samples(*(column[keys[-1] :] for column in samples))]
            if samples.dts[-1] > latest:
                break
        self._packets = self._read(chain(from_key, later))
        stream.codec_context.flush_buffers()

    def _check(self, head: Samples) -> tuple[int, int]:
        """Goes through all the tables. Gives the track's length, and its latest stamp."""
        last_shown = 0
        for samples in self._tables:
            require(samples.position.min() >= 0)
            require((samples.position <= self.size - samples.size).all())
            # FFmpeg moves all decoding times back by the most negative delay.
            require(samples.delay.min() >= head.delay.min(initial=0))
            shown = np.sort(samples.dts + samples.delay)
            require(np.diff(shown).all())
            last_shown = max(last_shown, int(shown[-1]))
        return int(samples.dts[-1] + samples.duration[-1]), last_shown

    def _read(self, blocks: Iterable[Samples]) -> Iterator[Packet[Any]]:
        file = self._file
        for samples in _with_shown_durations(blocks):
            rows = zip(*(column.tolist() for column in samples), strict=True)
            for position, size, dts, delay, duration, is_key in rows:
                packet = av.Packet(size)
                try:
                    file.seek(position)
                    if size and file.readinto(packet) < size:  # type: ignore[attr-defined]
                        raise OSError(0, "the file has shrunk")
                except OSError as error:
                    raise VideoError(f"{self._name}: reading failed: {error.strerror}") from None
                packet.pts, packet.dts = self._first_pts + dts + delay, self._first_dts + dts
                packet.duration, packet.is_keyframe = duration, bool(is_key)
                yield packet


def _with_shown_durations(blocks: Iterable[Samples]) -> Iterator[Samples]:
    """The tables have the steps between decoding times. FFmpeg gives the time to the next frame
    that is shown, which may lie in a block on either side."""
    earlier: list[Samples] = []
    for samples, later in pairwise(chain(blocks, [None])):
        assert samples is not None
        around = [*earlier, samples, later or samples]
        shown = np.sort(np.concatenate([block.dts + block.delay for block in around]))
        own = samples.dts + samples.delay
        steps = shown.take(np.searchsorted(shown, own, "right"), mode="clip") - own
        yield samples._replace(duration=np.where(steps > 0, steps, samples.duration))
        earlier = [samples]


def _fields(packet: Packet[Any]) -> tuple[Any, ...]:
    flags = packet.is_keyframe, packet.is_discard, packet.is_corrupt
    return packet.pts, packet.dts, packet.duration, packet.size, flags


def _only_video_track(movie: Box) -> Box:
    # The frames of a fragmented file are not in its tables.
    require(all(box.kind != b"mvex" for box in movie.children()))
    tracks = (box for box in movie.children() if box.kind == b"trak")
    videos = [track for track in tracks if track.find(b"mdia", b"hdlr").read(8, 4) == b"vide"]
    require(len(videos) == 1)
    return videos[0]


def _edit_start(track: Box) -> int | None:
    """The stamp from which the track is shown in one stretch, or None without an edit list."""
    if all(box.kind != b"edts" for box in track.children()):
        return None
    edits = track.find(b"edts", b"elst")
    version, count = edits.numbers(">B3xI")
    require(count in (1, 2))
    layout, size = (">8xqi", 20) if version else (">4xii", 12)
    *waits, (start, speed) = (edits.numbers(layout, 8 + row * size) for row in range(count))
    require(all(wait == -1 for wait, _ in waits) and start >= 0 and speed == 1 << 16)
    return start


def _short_copy(whole: Box, track: Box, tables: Tables, head: Samples, ticks: int) -> bytes:
    """A file with the tables of the ``head``, and the data of its very first frames."""
    count, ones = len(head.size), np.ones_like(head.size)
    # FFmpeg takes the length and the mean rate from the durations, so those still add up.
    left = tables.count - count
    step, longer = divmod(ticks - int(head.duration.sum()), left)
    durations = [*zip(ones, head.duration, strict=True), (left - longer, step), (longer, step + 1)]
    made = (
        _table(b"stts", [row for row in durations if row[0]])
        + _table(b"ctts", np.column_stack([ones, head.delay])) * tables.has_delays
        + _table(b"stss", np.flatnonzero(head.is_key) + 1)
        + _table(b"stsc", [(1, count, 1)])
        + _table(b"stsz", head.size, bytes(8))
    )

    way = [whole.find(b"moov"), track, *(track.find(*_WAY_TO_TABLES[:n]) for n in (1, 2, 3))]

    def copied(box: Box, offset: int) -> bytes:
        if box == way[-1]:
            contents = copied(box.find(b"stsd"), offset) + made + _table(b"stco", [offset])
        elif box in way:
            kept = (child for child in box.children() if child.kind != b"trak" or child == track)
            contents = b"".join(copied(child, offset) for child in kept)
        else:
            contents = box.read()
        return _box(box.kind, contents)

    def header(offset: int) -> bytes:
        return copied(whole.find(b"ftyp"), offset) + copied(way[0], offset)

    places = zip(head.position[:_COPIED_FRAMES], head.size, strict=False)
    data = b"".join(whole.read(int(position), int(size)) for position, size in places)
    return header(len(header(0)) + 8) + _box(b"mdat", data)


def _table(kind: bytes, rows: Any, before: bytes = bytes(4)) -> bytes:
    return _box(kind, before + len(rows).to_bytes(4) + np.array(rows).astype(">i4").tobytes())


def _box(kind: bytes, contents: bytes) -> bytes:
    return (8 + len(contents)).to_bytes(4) + kind + contents
