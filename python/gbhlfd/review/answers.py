"""What the page is told of a session, as values for JSON."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from gbhlfd.errors import GbhlfdError
from gbhlfd.labels.text import tidy_name
from gbhlfd.output.palette import class_colours
from gbhlfd.output.text import terminal_text
from gbhlfd.review.failures import reason_for
from gbhlfd.review.label import Label
from gbhlfd.review.learner import evenly_spaced
from gbhlfd.review.previews import Footage
lazy from gbhlfd.review.session import Session
lazy from gbhlfd.timeline import Segment

Answer = dict[str, Any]


def status(session: Session) -> Answer:
    """Small, since the page keeps asking. Its revisions say what else to ask for."""
    chore = session.chores.report  # First, so that what a finished chore did is in the rest.
    complaints = session.complaints()
    answer: Answer = {
        "videos": f"{session.places.revision} {hash(tuple(complaints.items()))}",
        "job": {"message": chore.message, "isBusy": chore.is_busy, "hasFailed": chore.has_failed},
    }
    try:
        sheet, undone = session.store.read(), session.store.undone()
    except (GbhlfdError, OSError) as error:
        return answer | {"problem": reason_for(error)}
    session.learner.follow(sheet.revision)
    is_busy, last = session.learner.is_busy, session.learner.last
    colours = class_colours(session.behaviours.including(sheet.names))
    return answer | {
        "labels": sheet.revision,
        "undone": len(undone),
        "strangers": sheet.sheet.strangers,
        "behaviours": [{"name": name, "colour": colour} for name, colour in colours.items()],
        "learning": {
            "round": last.number,
            "isBusy": is_busy,
            "note": last.note,
            "figures": [{"name": name, "history": own} for name, own in last.histories.items()],
        },
    }


def project(session: Session) -> Answer:
    complaints, videos = session.complaints(), list(session.places.videos.values())
    levels = zip(*(video.path.parent.parts for video in videos), strict=False)
    shared = len(list(takewhile(lambda parts: len(set(parts)) == 1, levels)))
    described = [
        {
            "name": video.name,
            "path": str(video.path),
            "title": terminal_text("/".join(video.path.parts[shared:])),
            "duration": video.duration,
            "rate": video.frame_rate,
            "size": video.size,
            "regions": [(tidy_name(name), area) for name, area in video.regions],
            "masks": [mask._asdict() for mask in video.masks],
            "problem": video.problem if video.name in complaints else None,
            "complaint": complaints.get(video.name),
            "pieceSeconds": (seconds := Footage.of(video).piece_seconds),
            "pieces": math.ceil(video.duration / seconds - 1e-3) or 1,
        }
        for video in videos
    ]
    name = terminal_text(session.project.folder.name)
    return {"name": name, "videos": described, "hasTimeline": bool(session.timeline)}


def labels(session: Session) -> Answer:
    sheet = session.store.read()
    rows = defaultdict(list)
    for label in sheet.labels:
        rows[label[:2]].append(label[2:])
    return {"revision": sheet.revision, "places": [(*place, own) for place, own in rows.items()]}


def suggestions(session: Session, video: str, region: str) -> Answer:
    """A row is a name, a start, an end, a score, and whether it is from the model's timeline.

    Where that timeline has events, the learner's guesses would only lie on top of them.
    """
    learnt = session.learner.last.suggestions.get((str(session.places.video(video).path), region))
    given = [(*e[2:], None, True) for e in session.timeline if e[:2] == (video, region)]
    found = _moments(session, () if given else learnt or ())
    return {"rows": given or [(*label[2:], score, False) for label, score in found]}


def suggested(session: Session) -> list[tuple[str, str]]:
    """The videos and regions that have suggestions, in the project's order."""
    places = {event[:2] for event in session.timeline}
    firsts = (own[0] for own in session.learner.last.suggestions.values())
    places.update(label[:2] for label, _ in _moments(session, firsts))
    order = {name: number for number, name in enumerate(session.places.videos)}
    return sorted((p for p in places if p[0] in order), key=lambda p: (order[p[0]], p[1]))


def curves(session: Session, video: str, region: str) -> tuple[Answer, bytes]:
    last = session.learner.last
    own = last.curves.get((str(session.places.video(video).path), region))
    step, scores = evenly_spaced(own) if own else (1.0, b"")
    return {"names": last.learnt.classes if own else [], "step": step}, scores


def moments(session: Session, kind: str, count: int, like: Label | None) -> list[Answer]:
    """The first `count` of a kind. The page leaves out those that are labelled."""
    found: list[tuple[Label, float | None]]
    is_from_timeline = kind == "suggestions" and bool(session.timeline)
    if is_from_timeline:
        found = [(event, None) for event in session.timeline[:count]]
    elif kind in ("queue", "suggestions"):
        session.learner.follow(session.store.read().revision)
        learnt = session.learner.settled().learnt
        surest = sorted(learnt.suggestions, key=lambda segment: -segment.score)
        found = _moments(session, (learnt.queue if kind == "queue" else surest)[:count])
    elif kind == "varied":
        found = _moments(session, session.project.varied(count))
    elif kind == "similar" and like:
        video, (region, _) = session.places.video(like.video), session.places.region(*like[:2])
        found = _moments(
            session, session.project.search(video, like.start, like.end, count, region)
        )
    else:
        raise GbhlfdError(f"there are no moments of the kind {kind}")
    complaints = session.complaints()
    return [
        label._asdict()
        | {
            "score": score,
            "isFromTimeline": is_from_timeline,
            "isShown": label.video not in complaints,
        }
        for label, score in found
    ]


def _moments(session: Session, segments: Iterable[Segment]) -> list[tuple[Label, float | None]]:
    names = {str(video.path): name for name, video in session.places.videos.items()}
    return [
        (
            Label(names[s.path], tidy_name(s.region or ""), s.label, s.start, s.end).rounded(),
            round(s.score, 3),
        )
        for s in segments
        if s.path in names
    ]
