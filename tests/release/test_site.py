"""The site and the grader's pages in Chromium: accessible, self-contained, and fit for a phone."""

import re

import pytest

from tests.chromium import open_page
from tests.marking import served
from tools.site.packages import ROOT, from_npm
from tools.site.serving import answer

PHONE = {"viewport": {"width": 390, "height": 740}, "color_scheme": "dark"}
DESK = {"viewport": {"width": 1280, "height": 900}, "color_scheme": "light"}
AXE = """async (part) => (await axe.run(part, {preload: false})).violations
    .filter(v => ["serious", "critical"].includes(v.impact))
    .map(v => `${v.id}: ${v.nodes.length} like ${v.nodes[0].html.slice(0, 160)}`)"""


# Whatever a reader would have to swipe, or could not see the end of. A wide table may scroll.
SWIPES = """() => [...document.querySelectorAll("article :is(pre, .math, .explorer, .cm-scroller)")]
    .filter(box => !box.querySelector(".columns"))
    .filter(box => box.clientWidth && box.scrollWidth > box.clientWidth + 1)
    .map(box => "needs a swipe: " + box.textContent.slice(0, 80))"""
ONLY_IN_JUPYTER = (
    r"\b(run|change|add) (the|this|that|a|every|all) (next |first )?cells?\b|\brun it\b|Your plot"
    r"|\btoolbar\b|Kernel →|(?-i:Run All)|Ctrl \+ S|has not passed|Your code here|uv run"
)


def faults(page, part):
    page.evaluate((from_npm("axe-core", "4.10.3") / "axe.min.js").read_text(encoding="utf-8"))
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return page.evaluate(AXE, part) + ["wider than the screen"] * too_wide


@pytest.mark.parametrize("screen", [PHONE, DESK], ids=["dark phone", "light desk"])
def test_every_page(visit, built_site, screen):
    paths = [*built_site.glob("[ai]*.html"), *built_site.glob("[a-z]*/*.html")]
    found = {}
    with visit(**screen) as page:
        for name in (path.relative_to(built_site).as_posix() for path in paths):
            page.goto(name)
            page.evaluate("window.MathJax?.startup?.promise")
            page.wait_for_function("!document.querySelector('.explorer picture')")
            if name == "index.html":
                answer(page, "line_price", "def line_price(a, w, b):\n    return a * w  # 'b'")
            bad_maths = page.locator("mjx-merror, article .math:not(:has(mjx-math))").count()
            found[name] = faults(page, "article") + ["mathematics not drawn"] * bool(bad_maths)
            found[name] += page.evaluate(SWIPES)
            if name.startswith("notebooks/"):
                text = page.locator("article").inner_text()
                found[name] += [one[0] for one in re.finditer(ONLY_IN_JUPYTER, text, re.I)]
    assert len(paths) > 25
    assert {name: problems for name, problems in found.items() if problems} == {}


def test_a_phone_gets_figures_whose_labels_it_can_read(visit):
    with visit(**PHONE) as page:
        page.goto("notebooks/05_learning_rate_and_scaling.html")
        picture = page.get_by_alt_text("Two maps of the cost").first
        picture.evaluate("image => image.closest('details')?.setAttribute('open', '')")
        picture.scroll_into_view_if_needed()
        place = picture.bounding_box()
        assert place["height"] > place["width"] and place["width"] / 4 * 10 / 72 > 11  # 10 pt


def test_guess_quiz_hint_solution_download_and_search(visit):
    with visit() as page:
        page.goto("notebooks/03_cost_function.html")
        guess = page.locator(".cell_output", has_text="Guess.").first.locator("summary").first
        for question, hidden in [
            (guess, "0.00 away from 0"),
            (page.get_by_text("Hint 1 of 3").first, "errors, squares, sum"),
            (page.get_by_text("Solution", exact=True).nth(1), "cost_by_hand = "),
        ]:
            before = page.inner_text("article").count(hidden)
            question.click()
            assert page.inner_text("article").count(hidden) == before + 1
        link = page.locator("a.btn-download-source-button").evaluate("a => a.href")
        lesson = ROOT / "notebooks" / "03_cost_function.ipynb"
        assert page.request.get(link).body() == lesson.read_bytes()
        page.goto("search.html?q=cost")
        page.get_by_text("Search finished").wait_for()
        page.wait_for_load_state("networkidle")
        excerpts = page.locator("#search-results .context").all_inner_texts()
        assert len(excerpts) > 5 and not [e for e in excerpts if re.search("Contents|.pdf", e)]


@pytest.mark.parametrize("screen", [PHONE, DESK], ids=["dark phone", "light desk"])
def test_feedback_and_the_class_report(tmp_path, course, assignment, answered, screen):
    (tmp_path / "in").mkdir()
    for name, changes in {
        "a": {},
        "b": {"linear_cost": answered.right["linear_cost"] + " * 2"},
    }.items():
        (tmp_path / "in" / f"{name}.ipynb").write_text(answered(name, **changes), encoding="utf-8")
    (tmp_path / "marks.csv").write_text("student,item,points\nb,why,1\n")
    assert course("grade", assignment.path, tmp_path / "in", "--out", tmp_path)[1] == 0
    with open_page(**screen) as page:
        for name in ("report.html", "feedback/b.html"):
            page.goto((tmp_path / name).as_uri())
            assert faults(page, "html") == []


@pytest.mark.parametrize("screen", [PHONE, DESK], ids=["dark phone", "light desk"])
def test_the_marking_screen(hand_in, screen):
    work = hand_in({"a": "So that $e_1 + e_2$ cannot cancel.", "b": ""})
    with open_page(**screen, bypass_csp=True) as page, served(*work) as (_, address):
        page.goto(address)
        page.wait_for_selector("#answer math")
        assert faults(page, "html") == []
