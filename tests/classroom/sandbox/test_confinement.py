"""Each promise, tried against files and loopback sockets that the test sets up."""

import contextlib
import os
import socket
import sys
from pathlib import Path

import pytest

from course_utils.classroom.sandbox import confine
from course_utils.classroom.sandbox.confine import FULL, NO_WALLS, Walls
from course_utils.classroom.sandbox.runner import Limits, NotConfined, Request, Runner
from course_utils.classroom.sandbox.trial import try_confinement

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="confinement is tested on Linux alone"
)


@pytest.fixture(scope="module")
def runners():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADEBOOK_TOKEN", "hunter2")
        with Runner(Limits(), FULL) as confined, Runner(Limits(), NO_WALLS) as free:
            yield confined, free


def value(runner, code):
    run = runner.run([f"import os, socket, subprocess\n{code}"], [], {"x": Request()})
    assert run.finished
    return float(run.records["x"].outcomes[0].value) if run.records else None


def only_works_unconfined(runners, attempt):
    code = f"try:\n    {attempt}\n    x = 1\nexcept PermissionError:\n    x = 0"
    assert [value(runner, code) for runner in runners] == [0, 1]


@pytest.mark.parametrize(
    "attempt",
    [
        "open(FILE).read()",
        "os.listdir(os.path.dirname(FILE))",
        "open(FILE, 'a').write('x')",
        "open(FILE + '.new', 'w')",
        "os.truncate(FILE, 0)",
        "os.open(FILE, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod(FILE, 0o600)",
        "os.utime(FILE)",
        "os.remove(FILE)",
        "os.rename(FILE, 'mine')",
        "os.link(FILE, 'mine')",
        "open('../job.json').read()",
        "os.listdir('../..')",
        "open(f'/proc/{os.getppid()}/environ').read()",
        "os.kill(os.getppid(), 0)",
        "os.fork() or os._exit(0)",
        "subprocess.run(['true'])",
    ],
)
def test_files_and_processes_are_out_of_reach(runners, tmp_path, attempt):
    (tmp_path / "key.txt").write_text("answers")
    only_works_unconfined(runners, attempt.replace("FILE", repr(str(tmp_path / "key.txt"))))


@pytest.mark.parametrize(
    ("family", "kind"),
    [("AF_INET", "SOCK_STREAM"), ("AF_INET", "SOCK_DGRAM"), ("AF_UNIX", "SOCK_STREAM")],
)
def test_no_socket_can_be_used(runners, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0) if family == "AF_INET" else f"\0course-test-{os.getpid()}")
        with contextlib.suppress(OSError):
            server.listen()
        only_works_unconfined(
            runners,
            f"s = socket.socket(socket.{family}, socket.{kind}); "
            f"s.connect({server.getsockname()!r}); s.send(b'x')",
        )


def test_a_new_thread_is_confined_too(runners, tmp_path):
    only_works_unconfined(
        runners,
        "__import__('concurrent.futures').futures.ThreadPoolExecutor().submit(os.listdir, "
        f"{str(tmp_path)!r}).result()",
    )


def test_the_environment_holds_no_secret(runners):
    assert value(runners[0], "x = 'hunter2' in str(os.environ)") == 0
    assert b"hunter2" not in Path(f"/proc/{runners[0]._server.pid}/environ").read_bytes()


def test_nothing_outlives_its_run_or_reaches_the_next(runners):
    code = (
        "import threading, time\nthreading.Thread(target=time.sleep, args=[60]).start()\n"
        "open('note', 'w').close()\nnp.left = 1\nx = os.getpid()"
    )
    assert not Path(f"/proc/{value(runners[0], code):.0f}").exists()
    assert value(runners[0], "x = len(os.listdir()) + hasattr(np, 'left')") == 0


def test_the_libraries_that_students_use_still_work(runners):
    code = (
        "from sklearn.linear_model import LinearRegression\nimport statsmodels.api\n"
        "t = cu.load('ames'); t.to_csv('copy.csv')\nx = LinearRegression().fit(t[['area']], "
        "t.price).coef_[0]"
    )
    assert value(runners[0], code) == pytest.approx(111.694, abs=1e-3)


def test_the_trial_passes_confined_and_finds_every_way_out_otherwise(runners, tmp_path):
    try_confinement(runners[0], [tmp_path], FULL)
    with pytest.raises(NotConfined, match=r"WSL2.*container.*--unconfined") as refusal:
        try_confinement(runners[1], [tmp_path], FULL)
    for escape in [
        f"read {tmp_path}", "write outside", "change a file", "empty a file", "delete a file",
        "environment", "signal", "TCP", "UDP", "local service", "a process", "a program",
    ]:  # fmt: skip
        assert escape in str(refusal.value)


def test_a_machine_that_keeps_only_some_promises_is_refused(tmp_path):
    with Runner(Limits(), Walls.FILES) as runner, pytest.raises(NotConfined, match="by UDP"):
        try_confinement(runner, [tmp_path], FULL)


def test_landlock_is_asked_only_about_files(monkeypatch, tmp_path):
    class Asked(Exception):
        pass

    def ask(rules):
        raise Asked(rules.handled_access_fs, rules.handled_access_net, rules.scoped)

    monkeypatch.setattr("py_landlock.landlock.set_no_new_privs", lambda: None)
    monkeypatch.setattr("py_landlock.landlock.create_ruleset", ask)
    with pytest.raises(Asked) as asked:
        confine.confine(tmp_path, Walls.FILES)
    assert list(map(bool, asked.value.args)) == [True, False, False]


def test_the_mac_profile_allows_nothing_but_files_and_facts_about_the_machine():
    first, second, *rules = confine.seatbelt_profile(Path('/a "b')).splitlines()
    assert (first, second) == ("(version 1)", "(deny default)")
    assert {rule.split()[1].split("-")[0] for rule in rules} == {"file", "sysctl", "signal"}
    [writes] = (rule for rule in rules if "file-write" in rule)
    assert writes.endswith('(subpath "/a \\"b") (literal "/dev/null"))')


def test_the_trial_refuses_an_assignment_kept_where_submissions_may_read(runners):
    with pytest.raises(NotConfined, match="able to read"):
        try_confinement(runners[0], [Path(confine.__file__)], FULL)
