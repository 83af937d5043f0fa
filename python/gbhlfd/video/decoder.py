"""Decoding an open container, past any damage."""

from collections.abc import Generator, Iterator
from itertools import takewhile
from pathlib import Path

lazy import av
lazy from av import Packet, VideoFrame
lazy from av.container import InputContainer
lazy from av.video.stream import VideoStream

from gbhlfd.errors import VideoError
from gbhlfd.video.container import video_stream
from gbhlfd.video.frame import SIZE_LIMIT, RawFrame
from gbhlfd.video.notes import expect_note, note
from gbhlfd.video.packets import PacketReader, measure_rate
from gbhlfd.video.planes import PlaneReader
from gbhlfd.video.shortcuts import QuickDecoding, Shortcuts
from gbhlfd.video.span import Span, check_fps
from gbhlfd.video.structure import is_broken_matroska, is_cut_short

# Formats with an index and one unbroken timeline.
_SEEKABLE_FORMATS = frozenset({"avi", "matroska", "mov"})
# Frames just before a keyframe's time may depend on the keyframe before it.
_SEEK_MARGIN_SECONDS = 1.0


def container_frames(
    container: InputContainer, name: str, *, fps: float | None = None
) -> Generator[RawFrame]:
    """Like `raw_frames`, for a PyAV container that the caller opens and closes."""
    check_fps(fps, name)
    return Decoder(container, name).frames(fps, Span())


def _then_none(packets: PacketReader) -> Iterator[Packet[VideoStream] | None]:
    """None asks the decoder for the pictures that it still holds, which a failure must not lose."""
    try:
        yield from packets
    except VideoError:
        yield None
        raise
    yield None


class Decoder:
    """One pass over a container's video: an optional `seek`, then `frames`."""

    def __init__(
        self,
        container: InputContainer,
        name: str,
        *,
        path: Path | None = None,
        rgb: bool = False,
        shortcuts: Shortcuts | None = None,
    ) -> None:
        self._container = container
        self._path = path
        self._is_cut_short = path is not None and is_cut_short(path)
        self._has_ended = False
        self._name = name
        self._stream = video_stream(container, name)
        self._packets = PacketReader(container, self._stream, name)
        self._clock = self._packets.new_clock()
        self._planes = PlaneReader(self._stream, name, rgb=rgb)
        self._shortcuts = shortcuts
        self._pictures: Iterator[VideoFrame] = self._decode()
        self._first_number = 0
        self._bad_pictures = 0
        self._bad_packets = 0

    def is_worth_seeking(self, time: float) -> bool:
        format_name = self._container.format.name.partition(",")[0]
        is_seekable = format_name in _SEEKABLE_FORMATS and not self._packets.playlist
        return is_seekable and time > 2 * _SEEK_MARGIN_SECONDS

    def seek(self, time: float) -> bool:
        """Moves to a frame before `time`. After a failure, the decoder is of no further use."""
        first = next(self._pictures, None)
        if first is None:
            return False
        # The first picture fixes time zero, and may be the only one that carries the orientation.
        self._planes.read(first, self._clock.time(first.pts, first.dts, first.duration), 0)
        origin = self._clock.stamp_at(0)
        target = self._clock.stamp_at(time - _SEEK_MARGIN_SECONDS)
        if origin is None or target is None:
            return False
        try:
            self._container.seek(origin, stream=self._stream)
            rate = measure_rate(self._packets)
            self._container.seek(target, stream=self._stream)
        except av.FFmpegError, VideoError:
            return False
        pictures = self._decode()
        landed = next(pictures, None)
        landed_time = None if landed is None else self._clock.jump(landed.pts, landed.dts)
        if landed_time is None or not 0 <= landed_time < time:
            return False
        self._pictures = pictures
        self._first_number = round(landed_time * rate) + 1
        self._bad_pictures = self._bad_packets = self._packets.unreadable = 0
        return True

    def frames(self, fps: float | None, span: Span) -> Generator[RawFrame]:
        start, end = span
        time_of = self._clock.time
        read = self._planes.read
        number = -1
        frame = None
        try:
            for number, picture in enumerate(self._pictures, self._first_number):
                time = number / fps if fps else time_of(picture.pts, picture.dts, picture.duration)
                if time >= end:
                    break
                if time >= start:
                    frame = read(picture, time, number)
                    yield frame
        except av.FFmpegError as error:
            raise VideoError(f"{self._name}: unsupported pixels: {error.strerror}") from error
        finally:
            if frame is not None:
                self._warn_of_damage()
        if frame is None:
            was_decoded = number >= 0 or self._first_number > 0
            raise span.empty_error(self._name) if was_decoded else self._undecodable_error()

    def _decode(self) -> Iterator[VideoFrame]:
        decode, packets, quick = self._stream.codec_context.decode, _then_none(self._packets), None
        if self._shortcuts and self._shortcuts.suit(self._stream):
            quick = QuickDecoding(self._stream, self._clock, self._shortcuts)
            packets = quick.packets(packets)
        for packet in packets:
            if packet is not None and packet.is_corrupt:
                self._bad_packets += 1
            try:
                pictures = decode(packet)
            except av.FFmpegError:
                self._count_bad_picture()
                continue
            for picture in pictures:
                if picture.is_corrupt:
                    self._count_bad_picture()
            yield from quick.with_stand_ins(pictures) if quick else pictures
        if not self._packets.playlist:
            self._packets.unreadable += self._count_cut_off()
        self._has_ended = True

    def _count_bad_picture(self) -> None:
        self._bad_pictures += 1
        expect_note()

    def _count_cut_off(self) -> int:
        """How many frames the index places past the end of the file."""
        index = self._stream.index_entries
        size = self._container.size if len(index) else None
        if not size or size < 0:
            return 0
        last_to_first = (index[position] for position in reversed(range(len(index))))
        return sum(1 for _ in takewhile(lambda entry: entry.pos >= size, last_to_first))

    def _warn_of_damage(self) -> None:
        # A splice flags a sound packet. Elsewhere a bad packet mostly gives a bad picture too.
        bad_packets = 0 if self._clock.may_be_spliced else self._bad_packets
        count = max(bad_packets, self._bad_pictures) + self._packets.unreadable
        playlist = self._packets.playlist
        if playlist and (losses := playlist.take_losses()):
            cause = f"{losses}; the rest were read"
        elif count:
            frames = "1 frame is" if count == 1 else f"{count} frames are"
            cause = f"{frames} damaged or missing; the rest were read"
        elif self._is_cut_short and self._has_ended:
            cause = "the file is cut short; the frames before the cut were read"
        elif self._clock.has_gap and self._lost_data():
            cause = "frames are missing where it is damaged; the rest were read"
        else:
            return
        note(self._name, cause)

    def _lost_data(self) -> bool:
        """Tells a gap that damage left from one that was recorded."""
        if self._packets.playlist and self._packets.playlist.has_lost:
            return False  # That has been told already.
        if self._bad_packets:
            return True
        # Checking takes a pass over the file, which would dwarf reading a small part of it.
        was_read_whole = self._has_ended and self._first_number == 0
        return was_read_whole and self._path is not None and is_broken_matroska(self._path)

    def _undecodable_error(self) -> VideoError:
        # A decoder that refuses a size forgets it, so the two causes look alike.
        return VideoError(
            f"{self._name}: no frame can be decoded; the {self._stream.name} stream is damaged, "
            f"or past the limit of {SIZE_LIMIT}"
        )
