"""Marks given on the screen, beside a person who edits marks.csv, crashes and regrades."""

import base64
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell

from course_utils import files
from course_utils.classroom.marking.desk import Desk
from course_utils.classroom.marks_file import Entry, edited, parse_marks
from course_utils.classroom.report import write_results
from course_utils.classroom.rubric import FULL, as_cell, chosen, lines_in, tidy_line
from course_utils.errors import InputError
from tests.marking import png

CANCEL, LARGE, SLIP = "Errors cancel", "Large misses count more", "A slip"
WORKSHEET = "Identifier,Full name,Email address,Group,Status,Grade,Maximum Grade\n"


@pytest.fixture
def desk(hand_in):
    return Desk(*hand_in({"ann": "One.", "bob": "Two.", "cyd": "Three."}))


def shown(desk, item="why"):
    desk.refresh()
    return {row["student"]: row for row in desk.state(item)["rows"]}


def give(desk, student, item="why", row=None, **mark):
    row = row or shown(desk, item)[student]
    desk.give(item, [row | {"was": row["given"], "given": row["given"] | mark}])


def points(desk):
    return [row["points"] for row in shown(Desk(desk.file, desk.out)).values()]


def edit(desk, old, new, text=None):
    text = text or desk.book.path.read_text("utf-8-sig")
    assert old in text
    desk.book.path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.parametrize(
    ("lines", "total"), [([CANCEL, LARGE], 2), ([CANCEL, SLIP], 1), ([SLIP], 0), ([], None)]
)
def test_lines_add_up(desk, lines, total):
    give(desk, "ann", lines=lines)
    assert points(desk)[0] == total


@pytest.mark.parametrize("listed", [True, False])
def test_deductions_come_off_full_marks_whatever_joins_them(desk, listed):
    rubric = "rubric = { A = -1, B = -1 }" * listed
    desk.file.write_text(re.sub("rubric = .*", rubric, desk.file.read_text()))
    desk = Desk(desk.file, desk.out)
    for text, worth in {**({} if listed else {"A": -1, "B": -1}), "Neat": 0.5, "Hm": 0}.items():
        desk.set_line("why", None, text, worth)
    for student, lines in {"ann": ["A", "Neat"], "bob": ["A", "B"], "cyd": ["Hm"]}.items():
        give(desk, student, lines=lines)
    assert points(desk) == [1.5, 0, 2]
    for text in "AB":
        desk.set_line("why", text, text, 0)
    assert points(desk) == [2, 2, 2]
    desk.set_line("why", FULL, FULL, 0)
    assert points(desk) == [0.5, 0, 0]


def test_a_line_moves_the_graders_own_mark(desk):
    desk.set_line("convex", None, "Copied", -0.25)
    desk.set_line("convex", None, "Neat", 0.1)
    give(desk, "ann", "convex", lines=["Copied", "Neat"])
    give(desk, "bob", "convex", lines=["Neat"])
    desk.set_line("convex", FULL, FULL, 0)
    rows = shown(desk, "convex")
    assert [row["points"] for row in rows.values()] == [0.85, 1, None]
    assert rows["ann"]["working"] == "1 − 0.25 + 0.1"


def test_a_new_worth_moves_every_mark_but_those_that_were_typed(desk):
    for student in ("ann", "bob", "cyd"):
        give(desk, student, lines=[CANCEL, SLIP] if student == "bob" else [CANCEL])
    edit(desk, "cyd,why,1.5", "cyd,why,0.7")
    desk.set_line("why", CANCEL, "They cancel", 1)
    assert points(desk) == [1, 0.5, 0.7]
    desk.refresh()
    assert list(chosen(desk.lines(desk.item("why")))) == ["They cancel", LARGE, SLIP]
    with pytest.raises(InputError, match="in use"):
        desk.set_line("why", SLIP, "", 0)


@pytest.mark.parametrize("first_save", [False, True])
def test_a_spreadsheet_that_saves_an_old_copy_loses_nothing(desk, first_save):
    if first_save:
        give(desk, "ann", comment="Hm")
    old = desk.book.path.read_text("utf-8-sig")
    for student in ("ann", "bob", "cyd"):
        give(desk, student, typed=2)
    edit(desk, "cyd,why,,", "cyd,why,,See me", old.replace("bob,why,,", "bob,why,1,"))
    grades, _ = write_results(desk.assignment, desk.out)
    assert [g.total for g in grades] == [3, 2, 3] and shown(desk)["cyd"]["given"][
        "comment"
    ] == "See me"


def test_a_mark_cleared_in_the_file_stays_cleared(desk):
    give(desk, "ann", lines=[CANCEL])
    edit(desk, "ann,why,1.5", "ann,why,")
    give(desk, "bob", typed=1)
    assert points(desk) == [None, 1, None]


def test_what_a_person_put_in_the_file_is_kept(desk, rows):
    text = "Week 3\nItem;Student;Points;Marker\nwhy;ann;;Zoë\nwhy;gone;1;Al\nwhy;bob;0,5;Al\n"
    desk.book.path.write_bytes(text.encode("cp1252"))
    give(desk, "ann", lines=[CANCEL], comment="=1+1")
    saved = desk.book.path.read_text("utf-8-sig")
    assert "Week 3\nItem;Student;Points;Marker;" in saved and "why;ann;1,5;Zoë;'=1+1;" in saved
    assert "why;gone;1;Al\nwhy;bob;0,5;Al\n" in saved and points(desk) == [1.5, 0.5, None]


def test_a_file_that_cannot_be_read_is_not_written_over(desk):
    row = shown(desk)["ann"]
    edit(desk, "bob,why,,", "bob,why,lots,")
    before = desk.book.path.read_bytes()
    with pytest.raises(InputError, match="'lots' is not a number"):
        give(desk, "ann", row=row, typed=1)
    assert desk.book.path.read_bytes() == before


def test_marks_outlast_a_locked_file_a_torn_journal_and_a_deletion(desk, monkeypatch):
    replace = files.replace

    def refuse(path, content):
        if path.name == "marks.csv":
            raise PermissionError(13, "Permission denied")
        replace(path, content)

    monkeypatch.setattr(files, "replace", refuse)
    give(desk, "ann", typed=1)
    give(desk, "bob", typed=2)
    assert "cannot be written" in desk.state("why")["warnings"][0]
    monkeypatch.undo()
    with desk.book.journal.open("a") as journal:
        journal.write('\n{"format": 1, "sa')
    give(desk, "cyd", typed=0)
    desk.book.path.unlink()
    assert points(desk) == [1, 2, 0]


def test_a_save_that_is_sent_twice_is_no_conflict_but_another_is(desk):
    row = shown(desk)["ann"]
    give(desk, "ann", row=row, lines=[CANCEL])
    give(desk, "ann", row=row, lines=[CANCEL])
    with pytest.raises(InputError, match="another tab"):
        give(desk, "ann", row=row, typed=0)


def test_a_regrade_keeps_marks_and_asks_about_new_work(desk, hand_in):
    def scan(colour):
        pasted = {"a.png": {"image/png": png(colour=colour)}}
        return [new_markdown_cell("![](attachment:a.png)", attachments=pasted)]

    hand_in({"cyd": scan("red")})
    for student in ("ann", "bob", "cyd"):
        give(desk, student, typed=2)
    before = shown(desk)["bob"]
    hand_in({"bob": "Other.", "cyd": scan("blue"), "dee": "Four."})
    assert [row["total"] for row in shown(desk).values()] == [3, None, None, None]
    with pytest.raises(InputError, match="new work"):
        give(desk, "bob", row=before, typed=1)
    give(desk, "bob", comment="A comment confirms nothing.")
    assert shown(desk)["bob"]["stale"]
    give(desk, "bob")
    assert shown(desk)["bob"]["total"] == 3


def test_new_code_leaves_a_written_mark_standing_but_not_an_override(desk, hand_in, tmp_path):
    work = {"dee/a": "Four."}
    hand_in(work, choice="__import__('picks').pick")
    give(desk, "dee", typed=2)
    give(desk, "dee", "convex", typed=0)
    (tmp_path / "in" / "dee" / "picks.py").write_text("pick = 'b'")
    hand_in({})
    assert [bool(shown(desk, id)["dee"]["stale"]) for id in ("why", "convex")] == [False, True]
    assert not (desk.out / "changed marks.csv").exists()


def test_a_students_zip_is_opened_and_a_loose_scan_is_shown(hand_in, tmp_path):
    hand_in({"a": ""})
    with zipfile.ZipFile(tmp_path / "in" / (name := "doejo_7_1_work.zip"), "w") as archive:
        archive.write(tmp_path / "in" / "a.ipynb", "hw/a.ipynb")
        archive.writestr("hw/IMG_1.png", base64.b64decode(png()))
        archive.writestr("hw/proof.pdf", "")
    desk = Desk(*hand_in({}))
    row, page = shown(desk)["doejo_7"], desk.answer("why", "doejo_7")
    assert (row["sum"], row["blank"]) == (1, False) and "<img" in page and "proof.pdf" in page
    with zipfile.ZipFile(desk.out / "feedback.zip") as replies:
        assert zipfile.ZipFile(replies.open(name)).namelist() == ["feedback.html"]


def test_a_macro_holds_in_later_cells(hand_in):
    top = new_markdown_cell(r"## Before you hand in" + "\n" + r"$\newcommand{\e}{\epsilon}$")
    desk = Desk(*hand_in({"a": [new_markdown_cell(r"$\e$"), top]}))
    assert "<mi>ϵ</mi>" in desk.answer("why", "a")


def test_a_blank_with_text_elsewhere_is_no_true_blank(hand_in):
    stray = [new_markdown_cell("## Before you hand in\n\nThey cancel.")]
    desk = Desk(*hand_in({"ann": "", "bob": stray}))
    assert [row["blank"] for row in shown(desk).values()] == [True, False]
    assert "They cancel." in desk.answer("why", "bob")


def test_canvas_lateness_waits_for_its_days(hand_in, rows):
    desk = Desk(*hand_in({"doejo_LATE_7_1_hw": "One.", "roeal_8_2_hw": "One."}))
    for student in ("doejo_7", "roeal_8"):
        give(desk, student, typed=2)
    assert [(r["needs"], r["total"]) for r in shown(desk, "late").values()] == [
        (True, None),
        (False, 3),
    ]
    assert ["doejo_7", "late", ""] in [row[:3] for row in rows(desk.book.path)]
    for days, total in [(2, 2.4), (0, 3), (30, 0)]:
        give(desk, "doejo_7", "late", typed=days)
        assert shown(desk)["doejo_7"]["total"] == total


@pytest.mark.parametrize(("key", "total"), [("late_penalty_per_day", None), ("late_penalty", 3)])
def test_days_are_asked_again_when_new_work_comes(hand_in, tmp_path, key, total):
    (file := tmp_path / "hw.toml").write_text(file.read_text().replace("late_penalty_per_day", key))
    work = {"doejo_LATE_7_1_hw": "One."}
    desk = Desk(*hand_in(work, choice='"a"'))
    give(desk, "doejo_7", typed=2)
    give(desk, "doejo_7", "late", typed=0)
    assert shown(desk)["doejo_7"]["total"] == 2 and "Lateness is excused." in desk.grades[0].notes
    assert "Not late" not in desk.answer("late", "doejo_7")
    hand_in(work)
    assert shown(desk)["doejo_7"]["total"] == total
    give(desk, "doejo_7", "late", typed=0)
    assert shown(desk)["doejo_7"]["total"] == 3


def test_an_excuse_may_come_before_the_work(hand_in, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("login,id\njo,7\nal,8\n")
    desk = Desk(*hand_in({"roeal_8_2_hw": "One."}, options=["--roster", roster]))
    with desk.book.path.open("a") as file:
        file.write("jo_7,late,0\n")
    desk.refresh()
    hand_in({"doejo_LATE_7_1_hw": "One."}, options=["--roster", roster])
    give(desk, "doejo_7", typed=2)
    assert shown(desk)["doejo_7"]["total"] == 3


def test_moodle_gives_days_names_and_one_answer_for_a_group(hand_in, tmp_path, rows):
    people = [
        ("Jo Doe", "", "2 days 3 hours"),
        ("Al Roe", "Owls", "5 mins 1 sec"),
        ("Bo Poe", "Owls", "1 day"),
    ]
    lines = (
        f"Participant {k},{name},{name[:2]}@example.edu,{group},Submitted - {late} late,,3\n"
        for k, (name, group, late) in enumerate(people, 1)
    )
    (book := tmp_path / "book.csv").write_text(WORKSHEET + "".join(lines))
    names = ["Jo Doe_1_assignsubmission_file/hw", "Owls_9_assignsubmission_file/hw"]
    desk = Desk(*hand_in(dict.fromkeys(names, "One."), options=["--gradebook", book]))
    book.unlink()
    for student in list(answers := shown(desk)):
        give(desk, student, typed=2)
    write_results(desk.assignment, desk.out)
    assert len(answers) == 2 and [row[-2] for row in rows(desk.out / "gradebook.csv")[1:]] == [
        "2.10",
        "2.70",
        "2.70",
    ]
    header, first, *_ = rows(desk.out / "grades.csv")
    assert (header[-3:-1], first[-3:-1]) == (["name", "login"], ["Al Roe", "Al@example.edu"])
    assert "Late by 3 days: 30% off." in (desk.out / "report.html").read_text("utf-8")


def test_a_folder_that_does_not_fit_is_refused(desk, course, tmp_path):
    assert "Run `course grade`" in course("mark", desk.file, tmp_path / "absent")[0]
    desk.file.write_text(desk.file.read_text().replace("points = 1\n", "points = 4\n"))
    assert "other items or points" in course("mark", desk.file, desk.out)[0]


def test_stored_marks_and_saves_open(desk, formats):
    for name, target in {
        "marks-1-rubric.csv": desk.book.path,
        "saves-1.jsonl": desk.book.journal,
    }.items():
        target.write_bytes((formats / name).read_bytes())
    assert points(desk) == [1, 2, 0.5] and shown(desk)["ann"]["given"]["lines"] == [SLIP, CANCEL]


TEXT = st.text("ab5 ,;'\"=-[]+\né", max_size=12)


@given(comment=TEXT, line=TEXT, separator=st.sampled_from(",;\t"))
def test_a_row_reads_back_as_it_was_given(assignment, comment, line, separator):
    comment = comment.strip(" \n,;'")
    lines = {"[+1]x": 1, tidy_line(f"a{line}"): -0.25}
    entry = Entry("a", "why", 1, comment, "v0123abcd", as_cell(lines))
    empty = parse_marks(separator.join(["student", "item", "points"]).encode(), assignment, ["a"])
    back = parse_marks(edited(empty, [entry], 7), assignment, ["a"])
    assert (back.get(entry.key), back.save, lines_in(entry.rubric)) == (entry, 7, lines)
