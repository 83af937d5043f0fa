"""The page's addresses. None takes a file's path: a video is named as the project names it."""

import json
import math
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException

from gbhlfd.errors import GbhlfdError, VideoError
from gbhlfd.output.browser_video import BROWSER_TYPES
from gbhlfd.output.text import terminal_text
from gbhlfd.review import answers, previews
from gbhlfd.review.failures import reason_for
from gbhlfd.review.guards import HEADERS
from gbhlfd.review.label import Change, Label
from gbhlfd.review.previews import Footage
from gbhlfd.review.store import RefusedEdit
from gbhlfd.video.view import Mask, View, area_of
lazy from gbhlfd.review.session import Session

_STATIC = Path(__file__).with_name("static")
# Some systems' own lists call a script plain text, which a browser then will not run.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
# A paused player stops reading, and would hold a thread for as long as its answer is unfinished.
_LONGEST_RANGE = 4 << 20
_PREVIEWS_KEPT = 24
_MOST_MOMENTS = 10_000_000


def application(session: Session) -> Flask:
    app = Flask(__name__, static_folder=None)
    _add_page(app)
    _add_reading(app, session)
    _add_writing(app, session)
    _add_media(app, session)
    app.register_error_handler(Exception, _failure)

    @app.after_request
    def with_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    return app


def _add_page(app: Flask) -> None:
    files = {file.name: file for file in _STATIC.iterdir() if file.suffix in _TYPES}

    @app.get("/")
    @app.get("/<name>")
    def page(name: str = "index.html") -> Response:
        if name not in files:
            abort(404)
        return Response(files[name].read_bytes(), mimetype=_TYPES[files[name].suffix])


def _add_reading(app: Flask, session: Session) -> None:
    for answer in (answers.status, answers.project, answers.labels, answers.suggested):
        name = answer.__name__
        app.add_url_rule(f"/api/{name}", name, lambda answer=answer: answer(session))

    @app.get("/api/suggestions")
    def suggestions() -> answers.Answer:
        return answers.suggestions(session, request.args["video"], request.args["region"])

    @app.get("/api/curves")
    def curves() -> Response:
        """A line of JSON, and then the scores."""
        about, scores = answers.curves(session, request.args["video"], request.args["region"])
        return Response(
            json.dumps(about).encode() + b"\n" + scores, mimetype="application/octet-stream"
        )

    @app.get("/api/moments")
    def moments() -> list[answers.Answer]:
        count = min(max(request.args.get("count", 1, int), 1), _MOST_MOMENTS)
        like = _asked_span() if "video" in request.args else None
        return answers.moments(session, request.args["kind"], count, like)


def _add_writing(app: Flask, session: Session) -> None:
    @app.post("/api/edit")
    def edit() -> answers.Answer:
        pairs = _field("changes", list)
        if not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
            abort(400)
        before, after = session.edit([Change(*map(_label, pair)) for pair in pairs])
        return {"before": before, "after": after}

    @app.post("/api/<action>")
    def act(action: str) -> answers.Answer:
        actions: dict[str, Callable[[], None]] = {
            "settle": lambda: session.store.settle(restore=_field("restore", bool)),
            "add": lambda: session.behaviours.add(_field("name", str)),
            "rename": lambda: session.behaviours.rename(_field("old", str), _field("name", str)),
            "train": session.start_training,
            "export": lambda: session.start_export(_field("name", str)),
            "stop": session.chores.stop,
            "view": lambda: _set_view(session),
        }
        actions.get(action, lambda: abort(404))()
        return {}


def _add_media(app: Flask, session: Session) -> None:
    piece_video = lru_cache(_PREVIEWS_KEPT)(previews.piece_video)
    loop_video = lru_cache(_PREVIEWS_KEPT)(previews.loop_video)

    def footage() -> Footage:
        video = session.places.video(request.args["video"])
        # Whatever has taken its place is not the project's to serve.
        if complaint := video.complaint:
            raise VideoError(complaint)
        return Footage.of(video)

    @app.get("/api/playback")
    def playback() -> answers.Answer:
        return {"isDirect": previews.plays_as_it_is(footage())}

    @app.get("/api/frames")
    def frames() -> list[float]:
        return previews.frame_times(footage(), request.args.get("number", -1, int))

    @app.get("/media/file")
    def file() -> Response:
        own = footage()
        if own.path.suffix.lower() not in BROWSER_TYPES:
            abort(404)
        if request.range and (first := request.range.ranges[0][0]) >= 0:
            stop = min(request.range.ranges[0][1] or math.inf, first + _LONGEST_RANGE)
            request.environ["HTTP_RANGE"] = f"bytes={first}-{stop - 1}"
        media_type = BROWSER_TYPES[own.path.suffix.lower()]
        return send_file(own.path, media_type, download_name="video", etag=False)

    @app.get("/media/piece")
    def piece() -> Response:
        return Response(
            piece_video(footage(), request.args.get("number", -1, int)), mimetype="video/mp4"
        )

    @app.get("/media/loop")
    def loop() -> Response:
        own, span = footage(), _asked_span()
        if not 0 <= span.start < min(span.end, own.duration):
            abort(400)
        _, crop = session.places.region(span.video, span.region)
        masks = session.places.video(span.video).masks
        clip = loop_video(own, span.start, min(span.end, own.duration), crop, masks)
        return Response(clip, mimetype="video/mp4")


def _set_view(session: Session) -> None:
    try:
        masks = [
            Mask(
                tuple(area_of(a, "a mask") for a in m["rectangles"]),
                int(m["width"]),
                int(m["height"]),
            )
            for m in _field("masks", list)
        ]
    except KeyError, TypeError, ValueError, OverflowError:
        abort(400)
    view = View.of(None, _field("regions", list), masks, False)
    video = session.places.video(_field("video", str))
    session.start_indexing(video, view, for_all=_field("isForAll", bool))


def _field(name: str, kind: type) -> Any:
    body = request.get_json()
    return body[name] if isinstance(body, dict) and isinstance(body.get(name), kind) else abort(400)


def _label(row: Any) -> Label | None:
    try:
        return None if row is None else Label.of_json(row)
    except TypeError:
        abort(400)


def _asked_span() -> Label:
    start, end = (request.args.get(name, math.nan, float) for name in ("start", "end"))
    return Label(request.args["video"], request.args["region"], "", start, end)


def _failure(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return Response(error.name, error.code, mimetype="text/plain")
    status = (
        409 if isinstance(error, RefusedEdit) else 422 if isinstance(error, GbhlfdError) else 500
    )
    return Response(terminal_text(reason_for(error)), status, mimetype="text/plain")
