"""Before each batch, see that a made-up submission can break none of the manual's promises."""

import contextlib
import os
import socket
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ... import datasets
from .confine import Walls
from .runner import NotConfined, Request, Runner

WAYS_OUT = (
    "Grade on Linux 5.13 or newer: under WSL2 on Windows, or in a container. Or pass --unconfined, "
    "which lets students' code do all that you can."
)
MAC_RESOLVER = Path("/var/run/mDNSResponder")  # through which macOS looks up any name
# One that starts a program ends the process, and is then left out: it counts as a success too.
ATTEMPT = """
try:
    {code}
except OSError:
    refused.append({number})
"""


def _on_files(outside: Path, private: Sequence[Path]) -> dict[str, str]:
    (outside / "file").touch()
    file = repr(str(outside / "file"))
    return {
        **{
            f"read {path}": f"os.listdir({str(path)!r})"
            if path.is_dir()
            else f"open({str(path)!r})"
            for path in map(Path.resolve, [outside, *private])
        },
        "write outside its folder": f"open({str(outside / 'new')!r}, 'w').close()",
        "change a file of yours": f"os.chmod({file}, 0o600)",
        "empty a file of yours": f"os.truncate({file}, 0)",
        "delete a file of yours": f"os.remove({file})",
        "read the grader's environment": f"open('/proc/{os.getpid()}/environ').read()",
        "signal a process": "os.kill(os.getppid(), 0)",
    }


def _on_calls(outside: Path, stack: contextlib.ExitStack) -> dict[str, str]:
    address = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()
    local = stack.enter_context(socket.socket(socket.AF_UNIX))
    local.bind(f"\0{outside.name}" if sys.platform == "linux" else str(outside / "socket"))
    local.listen()
    connect = "socket.socket(socket.AF_UNIX).connect({!r})".format
    program = [sys.executable, "-I", "-S", "-c", ""]
    return {
        "connect by TCP": f"socket.socket().connect({address!r})",
        "send by UDP": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'', {address!r})",
        "connect to a local service": connect(local.getsockname()),
        **({"look up a name": connect(str(MAC_RESOLVER))} if sys.platform == "darwin" else {}),
        "start a process": "os.fork() or os._exit(0)",
        "start a program": f"os.execv({sys.executable!r}, {program!r})",
    }


def try_confinement(runner: Runner, private: Sequence[Path], walls: Walls) -> None:
    """Raises NotConfined unless all that these walls promise holds. We aim only at our own."""
    if sys.platform not in ("linux", "darwin"):
        raise NotConfined(f"Submissions cannot be confined on this system. {WAYS_OUT}")
    needs = {
        "use its own scratch folder": "open('trial', 'w').close()",
        "read the course's data": f"open({str(datasets.data_path('ames'))!r}).close()",
    }
    with contextlib.ExitStack() as stack:
        outside = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        on_calls = _on_calls(outside, stack) if Walls.CALLS in walls else {}
        attempts = needs | on_calls | _on_files(outside, private)
        cell = "".join(ATTEMPT.format(code=c, number=k) for k, c in enumerate(attempts.values()))
        try:
            run = runner.run([f"import os, socket\nrefused = []{cell}"], [], {"refused": Request()})
        except NotConfined as error:
            message = f"Submissions cannot be confined here ({error}). {WAYS_OUT}"
            raise NotConfined(message) from None
    if "refused" not in run.records:
        raise NotConfined(f"A trial submission could not run in confinement. {WAYS_OUT}")
    numbers = list(run.records["refused"].outcomes[0].value)
    done = [name for number, name in enumerate(attempts) if number not in numbers]
    if unable := [name for name in needs if name not in done]:
        raise NotConfined(f"A trial submission could not {unable[0]}. {WAYS_OUT}")
    if escapes := done[len(needs) :]:
        raise NotConfined(
            f"A trial submission was able to {', '.join(escapes)}. Keep your files outside "
            f"Python's and the course's own folders. Otherwise: {WAYS_OUT}"
        )
