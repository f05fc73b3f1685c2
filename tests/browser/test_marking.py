"""`course mark` in Chromium, from the keyboard."""

import contextlib
import csv
import http.client
import http.server
import re
import signal
import threading
from urllib.parse import urlsplit

import pytest
from nbformat.v4 import new_markdown_cell

from tests.chromium import open_page
from tests.marking import hostile, png, served

expect = pytest.importorskip("playwright.sync_api").expect


def opened(page, address):
    page.on("pageerror", lambda error: pytest.fail(str(error)))
    page.goto(address)
    expect(page.locator("#answer")).not_to_be_empty()
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def marks(out, column="points"):
    with (out / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        next(file)
        return {(r["student"], r["item"]): r[column] for r in csv.DictReader(file) if r[column]}


def test_eighty_answers_with_a_kill_in_the_middle(hand_in, rows):
    keys = [["1"], ["2"], ["1", "2"], ["1", "3"]]
    file, out = hand_in({f"s{k:02}": f"Answer $x_{{{k}}}$, number {k}." for k in range(80)})

    def mark(k):
        expect(page.locator("#answer")).to_contain_text(f"number {k}.")
        press(page, *keys[k % 4], "Enter")

    with open_page() as page:
        with served(file, out) as (server, address):
            opened(page, address)
            for k in range(40):
                mark(k)
            expect(page.locator("#answer")).to_contain_text("number 40.")
        mark(40)  # with no server
        expect(page.locator("#trouble")).to_contain_text("does not answer")
        expect(page.locator("#saved")).to_contain_text("not saved yet")
        with served(file, out) as (server, again):
            opened(page, again)
            for k in range(41, 80):
                mark(k)
            expect(page.locator("#totals")).to_have_text("80 of 80 students have a total")
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 0
    points = [1.5, 0.5, 2, 1] * 20
    assert list(map(float, marks(out).values())) == points
    assert [float(row[1]) for row in rows(out / "grades.csv")[1:]] == [p + 1 for p in points]


def test_the_screen(hand_in):
    scan = new_markdown_cell("![](attachment:a.png)", attachments={"a.png": {"image/png": png()}})
    answers = {"ann": "Same.", "bob": " Same. ", "cyd": [scan], "dee": "", "eve": ""}
    hand_in(answers)
    file, out = hand_in({"fay": "Fay here."}, choice="2")
    with open_page() as page, served(file, out) as (_, address):
        opened(page, address)
        expect(page.locator("#who")).to_have_text("2 identical answers: ann; bob")
        assert page.locator("#question math").count() == 2
        press(page, "b", "1", "Enter")
        assert page.wait_for_selector("#answer img").evaluate("img => img.width") == 40
        press(page, "n")
        page.keyboard.type("Only a scan\n0,25\n")
        expect(page.locator("#score")).to_have_text("0.25 of 2")
        press(page, "c")
        page.keyboard.type("- Type it, please\n")
        press(page, "h", "Enter")
        expect(page.locator("#answer")).to_have_text("[name] here.")
        assert not re.search("ann|fay", page.locator("#work").inner_text())
        press(page, "f", "z", "u", "e", "Tab")
        page.keyboard.type("1\n")
        expect(page.locator("#totals")).to_have_text("5 of 6 students have a total")
        press(page, "Enter")
        expect(page.locator("#answer")).to_contain_text("convex = 2")
        expect(page.locator("#answer")).to_contain_text("not the letter of an option")
        press(page, "p")
        page.keyboard.type("0.5\n")
        expect(page.locator("#total")).to_have_text("This student's total: 2.5 of 3")
        assert [p for _, p in sorted(marks(out).items())] == [
            "1",
            "1",
            "0.25",
            "0",
            "0",
            "0.5",
            "2",
        ]
        assert marks(out, "comment") == {("cyd", "why"): "'- Type it, please"}
        feedback = out / "feedback" / "cyd.html"
        page.wait_for_timeout(8_000)  # the results follow a pause
        page.goto(feedback.as_uri())
        for words in ("square the errors", "+0.25 Only a scan", "Type it", "“A loss for each row”"):
            expect(page.locator("main")).to_contain_text(words)
        assert page.locator("img").evaluate("img => img.naturalWidth") == 40


def test_writing_clicking_and_undoing_rubric_lines(hand_in):
    file, out = hand_in({"ann": "One.", "bob": "Two.", "théo": "Two."})
    with open_page() as page, served(file, out) as (_, address):
        opened(page, address)
        page.keyboard.type("nFirst\n2\n\nnSecond\n1\n")
        expect(page.locator("#score")).to_have_text("1 of 2")
        page.keyboard.type("/theo\n")
        expect(page.locator("#who")).to_have_text("théo")
        page.locator("#lines span", has_text="A slip").click()
        expect(page.locator("#total")).to_contain_text("From 0 − 0.5 + 1.")
        press(page, "e", *["Tab"] * 5)
        page.keyboard.type("-1\n")
        expect(page.locator("#score")).to_have_text("0 of 2")
        press(page, "u")
        expect(page.locator("#score")).to_have_text("0.5 of 2")
    assert list(marks(out, "rubric").values()) == [
        "[+2] First",
        "[+1] Second",
        "[-0.5] A slip [+1] Second",
    ]


def test_where_lines_start_and_a_remark(hand_in):
    file, out = hand_in({"ann": "One.", "bob": "Two."})
    with open_page() as page, served(file, out) as (_, address):
        score = opened(page, address).locator("#score")
        press(page, "3", "d", "Shift+D")
        expect(page.locator("#total")).to_contain_text("From 2 − 0.5.")
        page.get_by_text("Lines start from full marks").click()
        expect(score).to_have_text("0 of 2")
        expect(page.locator("#start")).not_to_be_checked()
        press(page, "u")
        expect(score).to_have_text("1.5 of 2")
        page.keyboard.type("\np1\nnWell put\n0\n")
        expect(page.locator("#lines small").nth(3)).to_have_text("1×")
        expect(page.locator("#saved")).to_have_text("Saved")
        expect(score).to_have_text("1 of 2")
        press(page, "u", "u")
        expect(page.locator("#lines li")).to_have_count(3)
    assert list(marks(out).values()) == ["1.5", "1"]
    assert list(marks(out, "rubric").values()) == ["[+2] Full marks to start [-0.5] A slip"]


@pytest.mark.parametrize("key", ["s", "z"])
def test_an_undone_look_at_new_work_withholds_the_total_again(hand_in, key):
    file, out = hand_in({"ann": "One."})
    with open_page() as page, served(file, out) as (_, address):
        press(opened(page, address), "f")
        expect(page.locator("#totals")).to_contain_text("1 of 1")
        before = marks(out, "version")
        hand_in({"ann": "Other."})
        expect(page.locator("#answer")).to_have_text("Other.")
        press(page, key)
        expect(page.locator("#totals")).to_contain_text("1 of 1")
        press(page, "u")
        expect(page.locator("#totals")).to_contain_text("0 of 1")
        expect(page.locator("#notice")).to_contain_text("new work")
    assert (marks(out), marks(out, "version")) == ({("ann", "why"): "2"}, before)


def test_keys_typed_ahead_of_a_slow_server_reach_the_right_students(hand_in):
    file, out = hand_in({name: f"By {name}." for name in ("ann", "bob", "cyd", "dee")})
    with open_page() as page, served(file, out) as (server, address):
        opened(page, address)
        page.keyboard.type("/cyd\ncOld\n/ann\n")
        expect(page.locator("#who")).to_have_text("ann")
        slow = {"offline": False, "latency": 300, "downloadThroughput": -1, "uploadThroughput": -1}
        (devtools := page.context.new_cdp_session(page)).send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", slow)
        page.keyboard.type("nNew\n1\ncA\n\np2\ncB\n\np0.5\ncC\n\n")
        expect(page.locator("#totals")).to_contain_text("3 of 4", timeout=30_000)
        expect(page.locator("#saved")).to_have_text("Saved", timeout=30_000)
        server.kill()
        page.keyboard.type("nLost\n1\nf")
        expect(page.locator("#notice")).to_contain_text("“Lost” was not saved")
        expect(page.locator("#saved")).to_have_text("Saved")
    assert list(marks(out).values()) == ["1", "2", "0.5"]
    assert list(marks(out, "comment").values()) == ["A", "B", "Old\nC"]


def test_a_second_tab_cannot_write_over_the_first(hand_in):
    file, out = hand_in({"ann": "One."})
    with open_page() as page, served(file, out) as (_, address):
        other = opened(page.context.browser.new_page(), address)
        other.route("**/state*", lambda route: route.abort())  # so that it has not heard yet
        press(opened(page, address), "1")
        expect(page.locator("#score")).to_have_text("1.5 of 2")
        press(other, "z")
        expect(other.locator("#notice")).to_contain_text("not saved")
        other.unroute("**/state*")
        expect(other.locator("#score")).to_have_text("1.5 of 2")
    assert marks(out) == {("ann", "why"): "1.5"}


def test_nothing_of_a_students_runs_or_is_fetched(hand_in):
    asked = []

    class Listener(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)

    with http.server.HTTPServer(("127.0.0.1", 0), Listener) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        file, out = hand_in({"mal": hostile(f"http://127.0.0.1:{listener.server_port}")})
        # With the pages' own policy off, the sanitiser stands alone.
        with open_page(bypass_csp=True) as page, served(file, out) as (_, address):
            for url in (
                address,
                (out / "report.html").as_uri(),
                (out / "feedback/mal.html").as_uri(),
            ):
                page.goto(url)
                page.get_by_text("seen").first.wait_for(state="attached")
                page.wait_for_timeout(300)
                assert page.url == url and page.evaluate("window.ran") is None
            drawings = page.locator("img").evaluate_all(
                "all => all.map(i => [i.src, i.naturalWidth])"
            )
            assert drawings and {width for _, width in drawings} == {9}
            page.goto(drawings[0][0])
            assert page.evaluate("window.ran") is None
        listener.shutdown()
    assert asked == []


def test_only_this_machine_with_the_token_is_answered(hand_in):
    with served(*hand_in({"ann": "One."})) as (_, address):
        url = urlsplit(address)

        def status(path, method="GET", **headers):
            with contextlib.closing(http.client.HTTPConnection(url.netloc)) as connection:
                connection.request(method, path, headers=headers)
                return connection.getresponse().status

        assert url.hostname == "127.0.0.1" and status(f"/state?{url.query}") == 200
        assert status("/") == status("/state?token=%C3%A9") == 403
        assert status("/marks?token=0", "POST") == 403
        assert status(f"/state?{url.query}", Host="rebound.example") == 403
