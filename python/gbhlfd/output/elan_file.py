"""Events as an ELAN annotation document (EAF 3.0), with a tier for each region and label."""

from datetime import datetime
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gbhlfd.labels.scope import SCOPE_TITLE
from gbhlfd.output.searched import SearchedVideo, disjoint, lane_name
from gbhlfd.output.text import terminal_text
from gbhlfd.runtime.atomic import replacing_text
from gbhlfd.runtime.file_kinds import BLANK_SEAL, sealed

_TIER_TYPE = "behaviour"
_SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


def write_elan(searched: SearchedVideo, path: Path) -> None:
    date = datetime.now().astimezone().isoformat(timespec="seconds")
    document = Element(
        "ANNOTATION_DOCUMENT", _SCHEMA, AUTHOR="gbhlfd", DATE=date, FORMAT="3.0", VERSION="3.0"
    )
    header = SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if searched.video:
        _link_video(header, searched.video, searched.path_from(path))
    count = _add_tiers(document, searched)
    SubElement(header, "PROPERTY", NAME=SCOPE_TITLE).text = searched.scope.text()
    # ELAN numbers the annotations that a user adds from here on.
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(count)
    SubElement(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=_TIER_TYPE, TIME_ALIGNABLE="true")
    indent(document)
    opening = f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {BLANK_SEAL} -->\n'
    with replacing_text(path) as file:
        file.write(sealed(f"{opening}{tostring(document, 'unicode')}\n"))


def _link_video(header: Element, video: Path, name: str) -> None:
    # ELAN does not percent-encode these.
    media = SubElement(
        header,
        "MEDIA_DESCRIPTOR",
        MEDIA_URL=terminal_text(f"file:///{video.resolve().as_posix().lstrip('/')}"),
        MIME_TYPE="video/mp4" if video.suffix.lower() == ".mp4" else "video/*",
    )
    if not Path(name).is_absolute():
        media.set("RELATIVE_MEDIA_URL", terminal_text(name if name[:3] == "../" else f"./{name}"))


def _add_tiers(document: Element, searched: SearchedVideo) -> int:
    """Returns the number of annotations. Those on one tier may not overlap."""
    order = SubElement(document, "TIME_ORDER")
    slots = []
    count = 0
    for timeline, label, segments in searched.lanes():
        name = terminal_text(lane_name(timeline.region, label))
        tier = SubElement(document, "TIER", LINGUISTIC_TYPE_REF=_TIER_TYPE, TIER_ID=name)
        if timeline.region is not None:
            tier.set("PARTICIPANT", terminal_text(timeline.region))
        for start, end, _ in disjoint(segments):
            count += 1
            note = SubElement(
                SubElement(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", ANNOTATION_ID=f"a{count}"
            )
            SubElement(note, "ANNOTATION_VALUE").text = terminal_text(label)
            slots += [(start, note, "TIME_SLOT_REF1"), (end, note, "TIME_SLOT_REF2")]
    for number, (time, note, reference) in enumerate(sorted(slots, key=lambda slot: slot[0]), 1):
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{number}", TIME_VALUE=str(time))
        note.set(reference, f"ts{number}")
    return count
