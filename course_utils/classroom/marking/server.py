"""The marking screen's server. It answers this machine alone, and only with the token."""

import asyncio
import contextlib
import json
import logging
import secrets
import signal
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler

from ...errors import InputError
from ..report import write_results
from ..results_folder import STATE
from .desk import Desk

HOST = "127.0.0.1"
QUIET = 3  # seconds with no new mark, after which the results are written again
# The page's one script has a nonce. Nothing else may run, and nothing may go to another address.
POLICY = (
    "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class Handler(RequestHandler):
    def initialize(self, desk: Desk, token: str) -> None:
        self.desk, self.token, self.nonce = desk, token, secrets.token_urlsafe()

    def prepare(self) -> None:
        self.set_header("Content-Security-Policy", POLICY.format(self.nonce))
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")
        given = self.get_query_argument("token", "").encode()
        is_local = self.request.host_name in (HOST, "localhost")
        if not (is_local and secrets.compare_digest(given, self.token.encode())):
            raise HTTPError(403)

    def write_error(self, status_code: int, **_: Any) -> None:
        refused = "Open the whole address that `course mark` printed, with its token."
        self.set_header("Content-Type", "text/plain")
        self.finish(refused if status_code == 403 else "That failed. The terminal says why.")

    def _answer(self, work: Callable[[], Any]) -> None:
        """503 is for what will pass, such as a marks.csv that is half typed. 409 will not."""
        status = 503
        try:
            self.desk.refresh()
            status = 409
            self.write(work())
        except (InputError, OSError) as error:
            self.set_status(503 if isinstance(error, OSError) else status)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.write(str(error))

    def get(self, what: str) -> None:
        desk, item = self.desk, self.get_query_argument("item", "")
        if not what:
            self.write(desk.pages.render("marking", nonce=self.nonce))
        elif what == "question":
            self._answer(lambda: {"html": desk.question(item)})
        elif what == "answer":
            student = self.get_query_argument("student", strip=False)
            self._answer(lambda: {"html": desk.answer(item, student)})
        else:
            self._answer(lambda: desk.state(item))

    def post(self, what: str) -> None:
        asked = json.loads(self.request.body)

        def work() -> Any:
            if what == "line":
                self.desk.set_line(asked["item"], asked["old"], asked["text"], asked["worth"])
            else:
                self.desk.give(asked["item"], asked["rows"])
            self.desk.refresh()
            return self.desk.state(asked["item"])

        self._answer(work)


def _listen(out: Path, port: int) -> tuple[list[socket.socket], str]:
    """At the last address if that is free, so that an open tab goes on after a restart."""
    path = out / STATE / "address.json"
    with contextlib.suppress(OSError, ValueError):
        last, token = json.loads(path.read_bytes())
        if port in (0, last):
            return bind_sockets(last, HOST), token
    sockets, token = bind_sockets(port, HOST), secrets.token_hex(24)
    path.touch(mode=0o600)
    path.write_text(json.dumps([sockets[0].getsockname()[1], token]), encoding="ascii")
    return sockets, token


async def _keep_results(desk: Desk, stop: asyncio.Event, say: Callable[[str], None]) -> None:
    """Write them whenever marking pauses, and once more at the end."""
    written, said = 0, set[str]()
    while not stop.is_set():
        seen = desk.changes
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), QUIET)
        if stop.is_set() or desk.changes == seen != written:
            try:
                _, remarks = await asyncio.to_thread(write_results, desk.assignment, desk.out)
                written = seen
            except (InputError, OSError) as error:
                if stop.is_set():
                    raise
                remarks = [f"The results are not up to date. {error}"]
            for line in (line for line in remarks if line not in said and "lacks" not in line):
                said.add(line)
                say(line)


async def serve(
    desk: Desk, port: int, ready: Callable[[str], None], say: Callable[[str], None]
) -> None:
    """Until it is interrupted. `ready` is given the page's address."""
    logging.getLogger("tornado.access").disabled = True  # its lines would hold the token
    sockets, token = _listen(desk.out, port)
    routes = [("/(|state|question|answer|marks|line)", Handler, {"desk": desk, "token": token})]
    server = HTTPServer(Application(routes), max_body_size=10_000_000)
    server.add_sockets(sockets)
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def end(*_: object) -> None:
        server.stop()
        stop.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(end))
    ready(f"http://{HOST}:{sockets[0].getsockname()[1]}/?token={token}")
    await _keep_results(desk, stop, say)
