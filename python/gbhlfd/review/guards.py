"""Letting only our own page use the server."""

import secrets
from collections.abc import Iterable
lazy from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Response
from werkzeug.utils import redirect

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src 'self'; media-src 'self' blob:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """Serves an application under /TOKEN/, and refuses everything else.

    The token is not a cookie, which the browser would also send to every other port.
    """

    def __init__(self, application: WSGIApplication) -> None:
        self.token = secrets.token_urlsafe(24)
        self._application = application
        self._tickets: list[str] = []

    def ticket(self) -> str:
        """Leads to the token once. Other users can read the command that starts a browser."""
        self._tickets.append(secrets.token_urlsafe(24))
        return self._tickets[-1]

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self._chosen(environ)(environ, start_response)

    def _chosen(self, environ: WSGIEnvironment) -> WSGIApplication:
        host = environ.get("HTTP_HOST", "")
        # Any other name is a site that has pointed itself at this machine. A tunnel may change
        # the port.
        if host.partition(":")[0] not in ("127.0.0.1", "localhost"):
            return _refusal("This server answers only to 127.0.0.1 and localhost.")
        is_reading = environ["REQUEST_METHOD"] in ("GET", "HEAD")
        own = f"http://{host}"
        if environ.get("HTTP_ORIGIN", own if is_reading else None) != own:
            return _refusal("Only the review page itself may use this server.")
        first, slash, rest = environ.get("PATH_INFO", "")[1:].partition("/")
        if _is_same(first, self.token) and slash:
            environ.update(SCRIPT_NAME=f"/{self.token}", PATH_INFO=f"/{rest}")
            return self._application
        tickets, self._tickets = self._tickets, [t for t in self._tickets if not _is_same(first, t)]
        if _is_same(first, self.token) or tickets != self._tickets:
            return redirect(f"/{self.token}/")
        return _refusal("Open the whole address that gbhlfd review printed.")


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _refusal(reason: str) -> Response:
    return Response(f"{reason}\n", 403, HEADERS, mimetype="text/plain")
