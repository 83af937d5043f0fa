"""ELAN annotation files (.eaf)."""

import math
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.labels.coders import Account, joined
from gbhlfd.labels.dataset import BACKGROUND, Sample
from gbhlfd.labels.elan_tiers import TierText, behaviour_tiers
from gbhlfd.labels.elan_times import annotation_spans, milliseconds
from gbhlfd.labels.folders import entries, has_video_suffix
from gbhlfd.labels.groups import subject_name
from gbhlfd.labels.listing import list_some
from gbhlfd.labels.locator import Locator
from gbhlfd.labels.reading import Reading
from gbhlfd.labels.scope import SCOPE_TITLE, Scope, parse_scope
from gbhlfd.labels.text import read_bytes, tidy_name

MAX_ELAN_MEGABYTES = 64
_FILE_URL = re.compile(r"^file:(//(?=/))?(/(?=[A-Za-z]:))?", re.IGNORECASE)


def is_elan(path: Path) -> bool:
    return path.suffix.lower() == ".eaf"


def read_elan(paths: Sequence[Path], reading: Reading) -> list[Sample]:
    """The annotations of the chosen tiers, as intervals of each file's first video."""
    reading.has_found_tiers = True
    files = [_read_file(path, reading.videos) for path in paths]
    place = paths[0] if len(paths) == 1 else paths[0].parent
    chosen = _chosen([tier.text for file in files for tier in file.tiers], reading.tiers, place)
    values = (v for f in files for t in f.tiers if t.text.name in chosen for v in t.text.values)
    # Where nothing has a value, each behaviour has a tier of its own.
    by_tier = reading.tier_as_label or not any(values)
    accounts = (
        account
        for file in files
        for account in _accounts(file, chosen, by_tier=by_tier, were_named=bool(reading.tiers))
    )
    remedy = "give one coder's files, or name one coder's tiers with --tier"
    return joined(accounts, str(place), "annotations of", remedy)


class _Note(NamedTuple):
    sample: Sample
    is_parent: bool


class _Tier(NamedTuple):
    text: TierText
    annotator: str
    subject: str
    notes: list[_Note]


class _File(NamedTuple):
    """`video` is all of it, as background."""

    name: str
    video: Sample
    tiers: list[_Tier]
    scope: Scope | None


def _chosen(tiers: list[TierText], named: Sequence[str], place: Path) -> Set[str]:
    names = list(dict.fromkeys(tier.name for tier in tiers))
    if missing := [name for name in named if name not in names]:
        known = list_some(list(map(repr, names)), ", ")
        raise DatasetError(f"{place}: there is no tier {missing[0]!r}, only {known}")
    if named:
        return set(named)
    kept = behaviour_tiers(tiers, place)
    if texts := sorted({repr(t.name) for t in tiers if t.name not in kept and any(t.values)}):
        listed = list_some(texts, ", ")
        _warn(f"{place}: took {listed} for comments, and not labels; --tier chooses the tiers")
    return kept


def _read_file(path: Path, videos: Path | None) -> _File:
    document = _parse(path)
    video, offset = _video(document, path, videos)
    parents = {note.get("ANNOTATION_REF") for note in document.iter("REF_ANNOTATION")}
    _give_unique_ids(document, parents, path)
    spans = annotation_spans(document, path)
    kinds = document.iterfind("LINGUISTIC_TYPE[@CONTROLLED_VOCABULARY_REF]")
    with_vocabulary = {kind.get("LINGUISTIC_TYPE_ID") for kind in kinds}
    tiers = []
    for tier in document.iter("TIER"):
        tier_name = tidy_name(tier.get("TIER_ID", ""))
        subject = subject_name(tier.get("PARTICIPANT", ""))
        notes = []
        for note in tier.iterfind("ANNOTATION/*"):
            name = note.get("ANNOTATION_ID", "")
            origin = f"{path.name}, tier {tier_name!r}, annotation {name}"
            value = tidy_name(note.findtext("ANNOTATION_VALUE", ""))
            start, end = (
                (round((time + offset) / 1000, 6) for time in spans[name])
                if name in spans
                else (None, None)
            )
            sample = Sample(video, value, start=start, end=end, origin=origin, subjects=(subject,))
            notes.append(_Note(sample, name in parents))
        values = [note.sample.label for note in notes]
        text = TierText(tier_name, values, tier.get("LINGUISTIC_TYPE_REF") in with_vocabulary)
        tiers.append(_Tier(text, tidy_name(tier.get("ANNOTATOR", "")), subject, notes))
    scope = parse_scope(document.findtext(f"HEADER/PROPERTY[@NAME='{SCOPE_TITLE}']", ""), path.name)
    whole = Sample(video, BACKGROUND, start=0.0, end=math.inf, origin=path.name)
    return _File(path.name, whole, tiers, scope)


def _accounts(
    file: _File, chosen: Set[str], *, by_tier: bool, were_named: bool
) -> Iterator[Account]:
    """One for each annotator."""
    tiers = [tier for tier in file.tiers if tier.text.name in chosen]
    coded: dict[str, dict[object, Sample]] = defaultdict(dict)
    blanks = 0
    for tier in tiers:
        for note in tier.notes:
            sample = replace(note.sample, label=tier.text.name) if by_tier else note.sample
            if not sample.label:
                blanks += not note.is_parent
            elif sample.start is None:
                raise DatasetError(f"{sample.origin}: it is not tied to any time")
            else:
                event = sample.label, sample.start, sample.end, file.scope and tier.subject
                # Our own tiers have no annotator, and those that are added correct them.
                coded["" if file.scope else tier.annotator].setdefault(event, sample)
    if blanks:
        _warn(
            f"{file.name}: left out {blanks} annotations that have no value; "
            "--tier-as-label gives them their tier's name"
        )
    if file.scope:
        yield Account(file.name, file.scope.applied(_in_order(coded[""]), file.video))
    elif coded:
        for annotator, samples in coded.items():
            name = f"{annotator!r} in {file.name}" if annotator else file.name
            yield Account(name, _in_order(samples))
    elif were_named and tiers and not blanks and any(tier.notes for tier in file.tiers):
        # Someone went through it, and found nothing for these tiers.
        yield Account(file.name, [replace(file.video, subjects=(tiers[0].subject,))])
    elif not blanks:
        _warn(f"{file.name}: left out, because it has no annotations to read")


def _in_order(samples: dict[object, Sample]) -> list[Sample]:
    return sorted(samples.values(), key=lambda sample: sample.start or 0)


def _warn(message: str) -> None:
    warnings.warn(message, GbhlfdWarning, stacklevel=3)


def _give_unique_ids(document: Element, parents: Set[str | None], path: Path) -> None:
    """Programs other than ELAN leave ids out, or start them again on each tier."""
    seen = {""}
    for number, note in enumerate(document.iterfind("TIER/ANNOTATION/*"), 1):
        name = note.get("ANNOTATION_ID", "")
        if name in seen:
            if name in parents:
                raise DatasetError(f"{path}: several annotations have the id {name!r}")
            note.set("ANNOTATION_ID", f"number {number}")
        seen.add(name)


def _parse(path: Path) -> Element:
    def refuse_entity(*_: object) -> None:
        raise DatasetError(f"{path}: it declares XML entities, which ELAN never writes")

    content = read_bytes(path, MAX_ELAN_MEGABYTES)
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse_entity
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(content.lstrip(), True)
    except DatasetError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise DatasetError(f"{path}: not valid XML: {error}") from error
    document = builder.close()
    header = document.find("HEADER")
    if document.tag != "ANNOTATION_DOCUMENT" or header is None:
        raise DatasetError(f"{path}: not an ELAN annotation document")
    units = header.get("TIME_UNITS", "milliseconds")
    if units.strip().lower() != "milliseconds":
        raise DatasetError(f"{path}: its times are in {units!r}, and only milliseconds are read")
    return document


def _video(document: Element, path: Path, videos: Path | None) -> tuple[Path, float]:
    """The video, and the millisecond in it at which the annotations' time starts."""
    locator = Locator.beside(path, videos, "videos", "media")
    for media in document.iterfind("HEADER/MEDIA_DESCRIPTOR"):
        urls = [url for key in ("RELATIVE_MEDIA_URL", "MEDIA_URL") if (url := media.get(key))]
        if urls and (media.get("MIME_TYPE", "").startswith("video") or has_video_suffix(urls[0])):
            # ELAN writes names as they are, and other tools percent-encode them.
            names = [_FILE_URL.sub("", url.strip()) for url in urls]
            names += [unquote(name) for name in names]
            names += [re.split(r"[/\\]", name)[-1] for name in names]
            return locator.find(path.name, *names), milliseconds(media, "TIME_ORIGIN", path) or 0
    for namesake in entries(videos or path.parent):
        if namesake.stem == path.stem and has_video_suffix(namesake):
            return namesake, 0
    raise DatasetError(f"{path}: it links no video, and there is none of the same name")
