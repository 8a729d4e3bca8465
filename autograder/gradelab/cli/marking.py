"""`gradelab mark`."""

import gc
import logging
import secrets
import signal
import sys
import threading
import webbrowser
from pathlib import Path

from waitress.server import create_server

from gradelab.errors import UserError
from gradelab.review.desk.app import create_app
from gradelab.review.desk.desk import Desk
from gradelab.terminal import say

from .grading import print_steps

LOOPBACK = "127.0.0.1"


def mark(out: Path, port: int, open_browser: bool) -> None:
    # Many short collections, since a key press has to wait for one.
    gc.freeze()
    gc.set_threshold(3000)
    desk, token, ticket = Desk(out), secrets.token_urlsafe(24), secrets.token_urlsafe(24)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = create_server(create_app(desk, token, ticket), host=LOOPBACK, port=port)
    except OSError as error:
        raise UserError(
            f"Port {port} cannot be used: {error.strerror}. Leave out --port."
        ) from None
    address = f"http://{LOOPBACK}:{server.effective_port}"  # type: ignore[union-attr]
    say(f"Marking {out} at {address}/{token}/", "Keep that address to yourself. Ctrl-C ends it.")
    sys.stdout.flush()
    if open_browser:  # on a thread, since some browsers keep their caller waiting
        threading.Thread(target=webbrowser.open, args=[f"{address}/{ticket}"], daemon=True).start()

    # Or a request would wait 5 ms after each of its reads, while the grades are being written.
    sys.setswitchinterval(0.0002)
    stop = threading.Event()
    publisher = threading.Thread(target=desk.keep_published, args=[stop])
    publisher.start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        server.run()  # which returns on Ctrl-C
    finally:
        stop.set()
        publisher.join()
    if not desk.is_up_to_date:
        desk.publish()
    say("", f"The grades in {out} are up to date.", *desk.view.run.messages)
    print_steps(desk.view.run.steps)
