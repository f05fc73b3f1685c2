import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text
from nbformat.v4 import new_notebook, new_raw_cell

from course_utils.classroom.written import CLOSING, PLACEHOLDER, RULES, Layout, marker

GIVEN = {
    "top": f"# Homework\n\n{RULES}.",
    "why?": "## 1. In your own words (1 point)\n\nWhy square?\n\n$$\nJ\n$$",
    "why": f"{marker('why')}\n\n{PLACEHOLDER}",
    "exercise": "## 2. The cost (2 points)\n\nWrite it.",
    "how?": "## 3. In your own words (1 point)\n\nHow fast?",
    "how": f"{marker('how')}\n\n{PLACEHOLDER}",
    "end": f"{CLOSING}\n\nSave.",
}


def read(changes):
    cells = [cell for name, own in GIVEN.items() for cell in changes.get(name, [text(own)])]
    found = Layout(list(GIVEN.values())).read(new_notebook(cells=cells))
    answers = {id: joined(parts) for id, parts in found.answers.items()}
    return found._replace(answers=answers, elsewhere=joined(found.elsewhere))


def joined(parts):
    return "\n\n".join(part.text for part in parts)


def test_the_handout_holds_no_answer():
    reworded = {"top": [text(f"# Other\n\n{RULES}!")], "exercise": [text("## 2. A (1 point)\nB")]}
    assert read({}) == read(reworded) == ({"why": "", "how": ""}, {}, "")


@pytest.mark.parametrize(
    ("changes", "answer"),
    [
        ({"why": [text(f"{marker('why')} One.\n\n{PLACEHOLDER}")]}, "One."),
        ({"why": [text("One.")]}, "One."),
        ({"why": [text("One."), code("x = 1"), text("Two.")]}, "One.\n\nx = 1\n\nTwo."),
        ({"why": [text(GIVEN["why"]), text("## 2. My idea\nOne.")]}, "## 2. My idea\nOne."),
        ({"why": [text("Answer to this: one.")]}, "Answer to this: one."),
        ({"why": [text("My answer to how shows it.")]}, "My answer to how shows it."),
        ({"why": [new_raw_cell("One."), code("# Two.")]}, "One.\n\n# Two."),
        ({"why?": [text(GIVEN["why?"] + "\n\n$$\nK\n$$")]}, "$$\nK\n$$"),
        ({"exercise": [text("One.\n\n" + GIVEN["exercise"])]}, "One."),
        ({"why?": [], "why": [text("Answer to why: One.")]}, "One."),
        ({"why": [text("One.")], "exercise": [text("### 2. The cost\nReworded.")]}, "One."),
        ({"end": [text(GIVEN["end"]), text("**Q1:** One.")]}, "**Q1:** One."),
    ],
)
def test_all_that_stands_under_a_question_is_its_answer(changes, answer):
    assert read(changes | {"how": [text("Fast.")]}) == ({"why": answer, "how": "Fast."}, {}, "")


def test_text_under_no_question_is_kept_and_pointed_to():
    found = read({"how": [text("Fast.")], "end": [text(GIVEN["end"] + "\nOne."), code("x = 1")]})
    assert found.elsewhere == "One." and list(found.doubts) == ["why"]


def test_text_that_could_be_either_questions_goes_to_both():
    found = read({"how": [text(f"{marker('why')} Fast.")]})
    assert found.answers == {"why": "Fast.", "how": "Fast."} and len(found.doubts) == 2


def test_a_deleted_question_is_said_to_be_missing():
    assert "not in the notebook" in read({"how?": [], "how": [text("Fast.")]}).doubts["how"]


def test_a_blank_is_in_doubt_where_another_answer_has_cells_to_spare():
    assert list(read({"how": [text("Fast."), text("And one.")]}).doubts) == ["why"]
    assert not read({"how": [text(GIVEN["how"]), text("Fast.")]}).doubts
