"""An answer is drawn as its student saw it. tests/browser shows that none of it runs."""

import base64
import io

import matplotlib.figure
import numpy as np
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image

from course_utils.classroom.showing import pictures
from course_utils.classroom.showing.answers import Answers, blocks
from course_utils.classroom.showing.markup import line, markdown
from course_utils.classroom.student_pages import _as_notebook
from course_utils.classroom.written import Part
from tests.marking import hostile, png


@pytest.fixture
def draw(tmp_path):
    def draw(*cells, beside={}.get):
        name = (answers := Answers(tmp_path)).put(
            blocks([Part(c.source, c) for c in cells], beside, {})
        )
        return BeautifulSoup(answers.get(name), "html.parser")

    return draw


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("$a_1 * b_1$ and $ a_2 * b_2 $", 2),
        ("So\n$$\na\n- b\n=\nc\n$$\nthen", 1),
        (r"\begin{align} a &= b \\ &= c \end{align}", 1),
        (r"$$\begin{equation}\begin{split} a &= \mbox{b_1} \end{split}\tag{2}\end{equation}$$", 1),
        (r"\\(a\\), \\[b\\] and $x<y$", 3),
        (r"$$a \label{x} \text{ under $H_0$ in } \LaTeX$$", 1),
        (r"$\newcommand{\R}[1]{\mathbb{R}^{#1}} \def\t{\R n}$ so $\t, \R{m}$", 1),
        (r"$$\DeclareMathOperator*{\amin}{arg\,min} \amin_w J$$", 1),
        (r"$\color{IndianRed}{x} \textcolor[rgb]{1,0,0}{y}$", 1),
        (r"It costs $5, or $10, or \$a\$", 0),
        ("`$a$`\n```\n$b$\n```", 0),
        ("| a |\n| - |\n| $|x|$ |", 1),
    ],
)
def test_mathematics_is_found_where_jupyter_finds_it(text, formulas):
    html = markdown(text)
    assert html.count("<math") == formulas and "<em>" not in html and "<li>" not in html


@pytest.mark.parametrize(
    "tex", [r"\nosuch{<b>}", "{" * 9000 + "}" * 9000, r"\def\a{\a\a}\a"], ids=len
)
def test_a_formula_that_cannot_be_drawn_is_shown_as_typed(tex):
    assert BeautifulSoup(markdown(f"${tex}$"), "html.parser").code.text == f"${tex}$"


def test_pictures_come_from_wherever_a_student_put_them(draw):
    text = f"![](attachment:my%20scan.png) ![](data:image/png;base64,{png()})"
    text += " <img src='own.png'> ![](lost.png)"
    cell = new_markdown_cell(text, attachments={"my scan.png": {"image/png": png()}})
    page = draw(cell, beside={"own.png": base64.b64decode(png())}.get)
    assert len(page("img")) == 3 and "not in the notebook" in page.text


@pytest.mark.parametrize("extra", [b"", b"a", b"ab"])
def test_a_picture_of_any_length_comes_through_whole(draw, extra):
    text = base64.b64encode(base64.b64decode(png()) + extra).decode()
    cell = new_code_cell("f()", outputs=[new_output("display_data", {"image/png": text + "\n"})])
    assert draw(cell).img["src"] == f"data:image/png;base64,{text}"


def test_a_macro_that_doubles_for_ever_is_given_up():
    assert "<math" not in markdown(r"$\def\a#1{\a{#1#1}}$ $\a x$")


def test_a_photograph_is_made_smaller_and_stood_upright():
    image = Image.fromarray(np.random.default_rng(0).integers(200, 255, (3000, 4000), np.uint8))
    (exif := image.getexif())[0x0112] = 6
    image.save(data := io.BytesIO(), "JPEG", exif=exif)
    small = base64.b64decode(pictures.address(data.getvalue()).partition(",")[2])
    assert Image.open(io.BytesIO(small)).size == (1500, 2000)


def test_a_plot_saved_as_svg_keeps_its_lines_and_letters():
    (figure := matplotlib.figure.Figure()).subplots().plot([1, 2])
    figure.savefig(data := io.BytesIO(), format="svg")
    kept = base64.b64decode(pictures.address(data.getvalue()).partition(",")[2])
    for part in (b"<path", b'xlink:href="#', b"clip-path=", b"viewBox="):
        assert kept.count(part) == data.getvalue().count(part) > 0


def test_each_output_is_shown_in_its_best_form_that_needs_no_script(draw):
    outputs = [
        new_output("stream", text="\x1b[31m7\n"),
        new_output("display_data", {"text/html": "<table><tr><td>8</table>", "text/plain": "no"}),
        new_output(
            "display_data", {"text/html": "<div></div><script>1</script>", "image/png": png()}
        ),
        new_output("display_data", {"application/vnd.plotly.v1+json": {"a": 1}}),
        new_output("error", ename="KeyError", evalue="9", traceback=[]),
    ]
    page = draw(new_code_cell("f()", outputs=outputs))
    assert page.td.text == "8" and len(page("img")) == 1 and "needs a script" in page.text
    assert [pre.text for pre in page("pre")] == ["f()", "7", "KeyError: 9"]


def test_words_that_look_like_a_tag_are_not_lost(draw):
    assert "<they cancel>" in draw(new_markdown_cell("Since <they cancel>.")).text


def test_a_damaged_cell_is_drawn_as_far_as_it_can_be(draw):
    code, text = new_code_cell("f()"), new_markdown_cell("![](attachment:a)")
    code.source += "\ud800"
    code.outputs = [7, {"data": 3}, {"data": {"image/png": "!?a"}}, {"text": None}]
    text.attachments = {"a": {"image/png": [1]}, "b": None}
    assert draw(code, text).text.count("cannot be shown") == 2


def test_nothing_active_is_left_in_a_page_or_a_notebook(draw):
    page = draw(*hostile("http://127.0.0.1:9"))
    for html in (str(page), _as_notebook(str(page)).replace('\\"', '"')):
        tags = BeautifulSoup(html, "html.parser")(True)
        assert not {"script", "style", "iframe", "svg", "link", "form"} & {t.name for t in tags}
        assert not {"href", "id", "onerror", "srcset"} & {name for t in tags for name in t.attrs}
        assert all(tag["src"].startswith("data:image/") for tag in tags if tag.name == "img")


def test_a_notebook_gets_its_formulas_back_as_latex():
    assert r"$$a \\lt  b$$" in _as_notebook(str(markdown("$$a < b$$")))


def test_a_line_is_never_a_list():
    assert line("- 1. *a*") == "- 1. <em>a</em>"
