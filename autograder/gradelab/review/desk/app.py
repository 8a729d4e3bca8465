"""The web application, which answers only to its own pages on this machine."""

import secrets
from pathlib import Path

from flask import Flask, Response, abort, g, redirect, request, url_for
from werkzeug import Response as BaseResponse

from gradelab.errors import UserError

from . import flagged, marking, similar
from .desk import Desk, Outdated
from .web import Reply

MAX_FORM_BYTES = 1_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


def create_app(desk: Desk, token: str, ticket: str) -> Flask:
    """Every address begins with `token`: a cookie would also be sent to other local ports.

    `ticket` leads there once. It is for the browser's command line, which other users can read.
    """
    app = Flask(
        __name__,
        static_folder=Path(__file__).with_name("static"),
        static_url_path=f"/{token}/static",
    )
    app.config.update(
        DESK=desk, MAX_CONTENT_LENGTH=MAX_FORM_BYTES, TRUSTED_HOSTS=["127.0.0.1", "localhost"]
    )
    for each in (marking, flagged, similar):
        app.register_blueprint(each.views, url_prefix=f"/{token}")
    tickets = [ticket]

    @app.before_request
    def admit() -> BaseResponse | None:
        own = f"http://{request.host}"
        is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if is_foreign or request.headers.get("Origin", own) != own:
            abort(403, "Only the marking page itself may ask for this.")
        given = request.path.split("/")[1].encode(errors="replace")
        if tickets and secrets.compare_digest(given, tickets[0].encode()):
            tickets.clear()
            return redirect(url_for("marking.overview"))
        if not secrets.compare_digest(given, token.encode()):
            abort(403, "Open the address that `gradelab mark` printed. It is new on each start.")
        return None

    @app.before_request
    def hold_still() -> None:
        """A page shows one moment. Forms take the lock themselves, as they may have to wait."""
        g.is_holding = request.method != "POST" and desk.lock.acquire()

    @app.teardown_request
    def let_go(error: BaseException | None) -> None:
        if g.pop("is_holding", False):
            desk.lock.release()

    @app.get(f"/{token}/status")
    def status() -> Reply:
        return {"is_up_to_date": desk.is_up_to_date, "problem": desk.problem}

    @app.errorhandler(UserError)
    @app.errorhandler(OSError)
    @app.errorhandler(Outdated)
    def refuse(error: Exception) -> tuple[Reply, int]:
        return {"error": str(error)}, 409 if isinstance(error, Outdated) else 400

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app
