"""Each grade reaches the students whose work it is, and nobody else."""

import csv
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

HW = 'format = 1\nname = "hw"\nlate_penalty = 0.5\n[[exercise]]\nid = "rmse"\npoints = 4\n'
RIGHT, WRONG = (
    nbformat.writes(new_notebook(cells=[new_code_cell(f"rmse = lambda y, p: {result}")]))
    for result in ("np.mean((y - p) ** 2) ** 0.5", "1")
)
CANVAS = """Student,ID,SIS Login ID,Section,Notes,Quiz (7),hw (8),Current Score
    Points Possible,,,,,9.00,4.00,(read only)
"Ash, Ana",21,aa,S,shy,3.00,EX,
"Núñez, José",22,jn,S,,4.00,,
"Oak, Omar",23,oo,S
"""
ON_TIME, LATE = "Submitted for grading -  - ", "Submitted for grading - 3 hours late -  - "


@pytest.fixture
def grade(course, tmp_path, rows):
    def run(book, work, marks=""):
        (tmp_path / "hw.toml").write_text(HW)
        (tmp_path / "book.csv").write_text(book, encoding="utf-8")
        (out := tmp_path / "out").mkdir()
        (out / "marks.csv").write_text(f"student,item,points\n{marks}", encoding="utf-8")
        with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
            for name, text in work.items():
                archive.writestr(name, text)
        options = ["--gradebook", tmp_path / "book.csv", "--out", out, "--unconfined"]
        said, code = course("grade", tmp_path / "hw.toml", tmp_path / "in.zip", *options)
        assert code == 0, said
        run.uploaded_text = (out / "gradebook.csv").read_text(encoding="utf-8")
        run.upload = list(csv.reader(run.uploaded_text[:10_000].splitlines()))
        run.replies = zipfile.ZipFile(out / "feedback.zip")
        return {row[0]: (row[1], row[-1]) for row in rows(out / "grades.csv")[1:]}

    return run


def worksheet(columns, *people, first="Identifier"):
    rows = [f"Participant {id},{cells},,4.00,-" for id, cells in enumerate(people, 1)]
    return "\n".join([f"{first},{columns},Grade,Maximum grade,Last modified (grade)", *rows])


def folders(**work):
    return {f"{name}_assignsubmission_file/a.ipynb": text for name, text in work.items()}


def uploaded(grade):
    return {row[0][-1]: row[-3] for row in grade.upload[1:]}


def test_a_moodle_groups_grade_goes_to_its_members(grade):
    people = [f"Ana Ash,{ON_TIME},Red_1", f"Bo Bay,{LATE},Red_1", f"Cy Cox,{ON_TIME},Red_1"]
    people += [f"Di Day,{ON_TIME},Blue", f"Ed Elm,{ON_TIME},Default group"]
    work = folders(**{"Red 1_4": RIGHT, "Blue_1": WRONG, "Default group": RIGHT})
    grade(worksheet("Full name,Status,Group", *people), work, "Red 1_4,rmse,3\nCy Cox_3,total,1")
    assert uploaded(grade) == {"1": "3.00", "2": "1.50", "3": "1.00", "4": "0.00", "5": "4.00"}
    page = grade.replies.read("Red 1_4_assignsubmission_file_/feedback.html").decode()
    assert "<strong>3 of 4" in page and len(grade.replies.namelist()) == 3


def test_a_moodle_number_under_another_name_goes_to_nobody(grade):
    grades = grade(worksheet("Full name,Status", f"Ana Ash,{ON_TIME}"), folders(Red_1=RIGHT))
    assert uploaded(grade) == {} and "its name is not" in grades["Red_1"][1]


def test_blind_marking_keeps_lateness_and_a_draft_waits(grade):
    book = worksheet("Status", LATE, ON_TIME, "Draft (not submitted) -  - ")
    grades = grade(book, folders(Participant_1=RIGHT, Participant_2=RIGHT, Participant_3=RIGHT))
    assert uploaded(grade) == {"1": "2.00", "2": "4.00"} and "draft" in grades["Participant_3"][1]


def test_a_time_in_a_status_that_we_cannot_read_waits(grade):
    people = [f"{name},Abgegeben - 3 Stunden zu spät" for name in "AB"] + ["C,Abgegeben"]
    work = folders(A_1=RIGHT, B_2=RIGHT, C_3=RIGHT)
    grades = grade(worksheet("Name,Status", *people, first="ID"), work, "B_2,late,1")
    assert uploaded(grade) == {"2": "2.00", "3": "4.00"} and "`late` row" in grades["A_1"][1]


def test_canvas_gets_back_only_this_assignments_new_grades(grade):
    grades = grade(CANVAS, {"ashana_21_5_a.ipynb": WRONG, "núñezjosé_22_6_a.ipynb": RIGHT})
    assert grade.upload == [
        ["Student", "ID", "SIS Login ID", "Section", "hw (8)"],
        ["    Points Possible", "", "", "", "4.00"],
        ["Ash, Ana", "21", "aa", "S", "EX"],
        ["Núñez, José", "22", "jn", "S", "4.00"],
    ]
    assert grades["ashana_21"] == ("", "Excused in Canvas.")
    assert grades["Oak, Omar_23"] == ("", "No submission.")


def test_canvas_with_split_names(grade):
    book = "LastName,FirstName,ID,Section,hw (8)\nOak,Omar,23,S,\n"
    grade(book, {"oakomar_23_5_a.ipynb": RIGHT})
    assert grade.upload[1:] == [["Oak", "Omar", "23", "S", "4.00"]]


def test_canvas_feedback_is_a_notebook_in_reply_to_the_notebook(grade):
    work = {"oakomar_23_4_a.pdf": "", "oakomar_23_5_b.ipynb": WRONG, "ashana_21_6_c.pdf": ""}
    grade(CANVAS, work)
    [name] = grade.replies.namelist()
    nbformat.validate(notebook := nbformat.reads(grade.replies.read(name).decode(), 4))
    assert name == "oakomar_23_5_b.ipynb" and "0 of 4" in notebook.cells[0].source


def test_canvas_text_and_link_entries_are_no_new_students(grade):
    grades = grade(CANVAS, {"oakomar_LATE_23_text.html": "", "núñezjosé_22_link.html": ""})
    assert len(grades) == 3 and "No notebook" in grades["oakomar_23"][1]
    assert "No notebook" in grades["núñezjosé_22"][1]


def test_anonymous_canvas_work_goes_to_nobody(grade):
    work = {
        "anon_00023_5_a.ipynb": RIGHT,
        "anon_00023_6_b.txt": "",
        "LATE_anon_aBc1d_7_a.ipynb": RIGHT,
    }
    grades = grade(CANVAS, work, "LATE_anon_aBc1d_7_a,rmse,3")
    assert {name: total for name, (total, _) in grades.items()} == {
        "anon_00023": "4",
        "anon_aBc1d": "1.5",
    }
    assert all("Canvas hides" in note for _, note in grades.values())
    assert [row[-1] for row in grade.upload[2:]] == ["EX"]


def test_a_canvas_groups_other_members_are_not_called_absent(grade):
    grades = grade(CANVAS, {"redteam_22_5_a.ipynb": RIGHT})
    assert grades["redteam_22"][0] == "4" and "who else is in" in grades["Oak, Omar_23"][1]


def test_moodle_groups_are_told_apart_as_moodle_names_them(grade):
    groups = ["Lab 1.1", "Lab 11", "Ash & Bay", "Team C++", "Team C"]
    people = [f"P{k},{ON_TIME},{group}" for k, group in enumerate(groups)]
    work = folders(**{"Lab 11_70": RIGHT, "Ash amp; Bay_71": RIGHT, "Team C_72": WRONG})
    grades = grade(worksheet("Full name,Status,Group", *people), work, "Lab 11,late,1")
    assert uploaded(grade) == {"2": "2.00", "3": "4.00", "5": "0.00"}
    assert "download has no file" in grades["P0_1"][1]


def test_work_that_is_newer_than_the_worksheet_waits_to_know_if_it_is_late(grade):
    book = worksheet("Full name,Status", "Ana,No submission - Assignment is overdue by: 2 days")
    assert "`late` row" in grade(book, folders(Ana_1=RIGHT))["Ana_1"][1] and not uploaded(grade)


@pytest.mark.parametrize("text", ["4711", "x" * 200_000], ids=["a number", "long"])
def test_a_worksheets_online_text_is_only_text(grade, text):
    book = f"ID,Name,Status,Note,Max,Wann,Text\nTeilnehmer/in1,Ana,Abgegeben,,4.00,-,{text}\n"
    grade(book, folders(Ana_1=WRONG))
    assert grade.replies.namelist() and f"0.00,4.00,-,{text}" in grade.uploaded_text


def test_a_canvas_name_that_fits_two_students_goes_to_neither(grade):
    assert "fits the IDs" in grade(CANVAS, {"team_22_23_5_a.ipynb": RIGHT})["team_22"][1]
    assert [row[-1] for row in grade.upload[2:]] == ["EX"]
