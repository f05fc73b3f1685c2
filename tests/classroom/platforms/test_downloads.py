"""From a platform's download to its upload, through the command."""

import zipfile

import pytest

from course_utils.classroom import submissions
from course_utils.classroom.gradebook import Gradebook
from course_utils.classroom.platforms.common import Sender
from course_utils.classroom.roster import match, read_roster
from course_utils.classroom.score_notebook import Scorer
from course_utils.classroom.submissions import collect

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Homework: descent (8),Current Score
    Points Possible,,,,,5.00,10.00,(read only)
"Doe, Jane",11,007,jdoe,A,4.00,,80
"Núñez, José",22,008,jnunez,A,5.00,3.00,90
"Absent, Al",33,009,aabsent,A,,6.00,70
"""
MOODLE = """\ufeffID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Geändert\r
Teilnehmer/in51,Jane Doe,jdoe@example.edu,Abgegeben,,"100,00",-\r
Teilnehmer/in52,Al Absent,al@example.edu,Keine Abgabe,"20,00","100,00",-\r
"""


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


def test_canvas_from_zip_through_marking_and_a_resubmission(
    course, tmp_path, assignment, answered, walls, monkeypatch, rows
):
    work = {
        "doejane_11_501_hw.ipynb": answered("jdoe"),
        "nunezjose_LATE_22_502_hw_2024_1_x.ipynb": answered("jnunez"),
    }
    (tmp_path / "book.csv").write_text(CANVAS, encoding="utf-8")
    out, scored, score = tmp_path / "out", [], Scorer.score
    monkeypatch.setattr(Scorer, "score", lambda *args: scored.extend(args[3]) or score(*args))

    def grade():
        options = ["--out", out, "--gradebook", tmp_path / "book.csv"] + ["--unconfined"] * (
            not walls
        )
        said, code = course("grade", assignment.path, zipped(tmp_path / "s.zip", work), *options)
        assert code == 0, said
        return {row[0]: (row[1], row[-1]) for row in rows(out / "grades.csv")[1:]}

    assert grade()["Absent, Al_33"] == ("", "No submission.")
    assert len(rows(out / "gradebook.csv")) == 2
    assert zipfile.ZipFile(out / "feedback.zip").namelist() == list(work)

    # Marked in a European spreadsheet, and with grades.csv edited by mistake.
    marks = "\r\n".join(
        ";".join(row).replace(";why;", ";why;0,5") for row in rows(out / "marks.csv")
    )
    (out / "marks.csv").write_bytes(marks.encode("cp1252"))
    (out / "grades.csv").write_text("typed by hand")
    work["doejane_11_503_hw.ipynb"] = answered("jdoe", written="Rewritten.", before=["x = 1"])
    del work["doejane_11_501_hw.ipynb"]
    grades = grade()
    assert (
        grades["doejane_11"][0] == "" and "changed after why was marked" in grades["doejane_11"][1]
    )
    assert grades["nunezjose_22"] == ("7.12", "Late: 25% off.")
    assert rows(out / "gradebook.csv")[2:] == [["Núñez, José", "22", "008", "jnunez", "A", "7.12"]]
    assert (out / "marks.csv").read_bytes() == marks.encode("cp1252")
    assert (out / "grades (edited).csv").read_text() == "typed by hand"
    assert sorted(scored) == ["jdoe", "jdoe", "jnunez"]  # an unchanged submission is not run again


def test_a_changed_assignment_is_never_stale(course, tmp_path, answered, rows):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.ipynb").write_text(answered("a"), encoding="utf-8")
    (tmp_path / "roster.csv").write_text("Class list;\n\nStudent;Login\na;a1\nb;b1\n")
    for points in (2, 5):
        (tmp_path / "hw.toml").write_text(
            f'format = 1\nname = "hw"\n[[exercise]]\nid = "linear_cost"\npoints = {points}'
        )
        course(
            "grade",
            tmp_path / "hw.toml",
            tmp_path / "in",
            "--out",
            tmp_path / "out",
            "--unconfined",
            "--roster",
            tmp_path / "roster.csv",
        )
        assert [row[:3] for row in rows(tmp_path / "out" / "grades.csv")[1:]] == [
            ["a", str(points), str(points)],
            ["b", "", ""],
        ]


@pytest.mark.parametrize(
    ("fault", "where"),
    [
        ("import course_utils.practice.running.observe as ours; ours.fresh = None", "observe.py"),
        ("import course_utils.classroom.sandbox.inside as ours; ours.defines = None", "inside.py"),
        ("import course_utils.classroom.sandbox.wire as ours; ours.pack = str", "wire.py"),
    ],
)
def test_our_crash_on_a_submission_is_shown_and_is_no_zero(
    regrade, tmp_path, answered, caplog, rows, fault, where
):
    (tmp_path / "in" / "a.ipynb").write_text(answered("a", before=[fault]), encoding="utf-8")
    regrade("b")
    a, b = rows(tmp_path / "out" / "grades.csv")[1:]
    assert a[1:3] == ["", ""] and "the grader or an exercise failed" in a[-1] and b[2] == "2"
    assert where in caplog.text
    caplog.clear()


def test_two_submissions_of_one_person_get_no_total(regrade, tmp_path, rows):
    (tmp_path / "roster.csv").write_text("student,login\njane,jdoe\n")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "marks.csv").write_text("student,item,points\njane,total,9\njdoe,total,8\n")
    regrade("jane", "jdoe", options=["--roster", tmp_path / "roster.csv"])
    found = rows(tmp_path / "out" / "grades.csv")[1:]
    assert [(row[1], "same student" in row[-1]) for row in found] == [("", True)] * 2


def test_a_file_named_on_macos_finds_its_student_in_the_roster(tmp_path):
    (tmp_path / "roster.csv").write_text("student,login\nJos\u00e9,jn\n", encoding="utf-8")
    [owners] = match([Sender("Jose\u0301")], read_roster(tmp_path / "roster.csv"))
    assert owners.people[0].login == "jn"


def test_a_roster_of_nobody_is_refused(tmp_path):
    (tmp_path / "roster.csv").write_text("student,login\n")
    with pytest.raises(ValueError, match="a row for each student"):
        read_roster(tmp_path / "roster.csv")


def test_names_that_only_look_like_canvas_ones_stay_apart(tmp_path):
    names = ["ann_2024_1_hw.ipynb", "bob_2024_1_hw.ipynb"]
    assert len(collect(zipped(tmp_path / "s.zip", dict.fromkeys(names, "")))) == 2


def test_a_translated_moodle_worksheet_is_filled_in_its_own_style(tmp_path, assignment):
    path = tmp_path / "sheet.csv"
    path.write_bytes(MOODLE.encode())
    with pytest.raises(ValueError, match=r"out of 100.*--rescale"):
        Gradebook(path, assignment, None, rescale=False)
    book = Gradebook(path, assignment, None, rescale=True)
    jane, _ = book.people
    assert jane[:3] == ("Jane Doe", "jdoe@example.edu", "51")
    filled = MOODLE.replace("Abgegeben,,", 'Abgegeben,"75,00",').splitlines(True)[:2]
    assert book.upload({"51": 7.5}) == "".join(filled).encode()


def test_all_bad_rows_of_a_roster_or_gradebook_are_reported(tmp_path, assignment):
    (path := tmp_path / "a.csv").write_text("student,login\nDoe, Jane,jd\n# 1,a\nO'Hara, Al,ao\n")
    with pytest.raises(ValueError, match=r"(?s)row 2: it has more cells.*row 4: it has more"):
        read_roster(path)
    path.write_text("student,login\n# 1,a\n'Awa,b\nO'Hara,c\n")
    assert [person.login for person in read_roster(path)] == ["a", "b", "c"]
    path.write_text(CANVAS.replace('"', ""), encoding="utf-8")
    with pytest.raises(ValueError, match=r"(?s)row 3: .*row 4: .*row 5: "):
        Gradebook(path, assignment, None, False)


def test_a_gradebook_or_roster_that_does_not_fit_is_refused(tmp_path, assignment):
    (tmp_path / "book.csv").write_text(
        CANVAS.replace("Homework: descent", "HW 1"), encoding="utf-8"
    )
    with pytest.raises(ValueError, match=r"--column one of: 'Quiz \(7\)', 'HW 1 \(8\)'"):
        Gradebook(tmp_path / "book.csv", assignment, None, False)
    assert b"Section,HW 1 (8)" in (
        Gradebook(tmp_path / "book.csv", assignment, "hw 1", False).upload({})
    )
    with pytest.raises(ValueError, match="headed login"):
        read_roster(tmp_path / "book.csv")


@pytest.mark.parametrize("joint", ["_/", "/", "_"])
def test_moodle_names(tmp_path, joint):
    names = [
        f"{who}_assignsubmission_file{joint}hw_1_2_b.ipynb"
        for who in ("Zoë van_Dam_51", "Zoë van_Dam_52")
    ]
    found = collect(zipped(tmp_path / "m.zip", dict.fromkeys([*names, "__MACOSX/._x"], "")))
    assert [s.sender.platform_id for s in found] == ["51", "52"]
    assert found[0].sender.reply_as == "Zoë van_Dam_51_assignsubmission_file_/feedback.html"


@pytest.mark.parametrize(
    "name", ["../a.ipynb", "/a.ipynb", "b/../../a.ipynb", "..\\a.ipynb", "C:/a.ipynb"]
)
def test_an_escaping_archive_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match="points outside"):
        collect(zipped(tmp_path / "s.zip", {name: "{}"}))


def test_oversized_input_is_refused(tmp_path, monkeypatch):
    archive = zipped(tmp_path / "s.zip", {"a.ipynb": " " * 200})
    monkeypatch.setattr(submissions, "MAX_NOTEBOOK", 100)
    with pytest.raises(submissions.Unreadable, match="over the limit"):
        collect(archive)[0].notebooks()
    monkeypatch.setattr(submissions, "MAX_UNPACKED", 100)
    with pytest.raises(ValueError, match="past the limit"):
        collect(archive)
