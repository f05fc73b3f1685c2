import pytest

from course_utils.classroom.marks_file import parse_marks
from course_utils.errors import InputError

HEADER = "marks format,1,,,\nstudent,item,points,comment,version\n"


@pytest.fixture
def read(assignment):
    def read(text, header=HEADER):
        marks = parse_marks((header + text).encode(), assignment, ["a", "b", "o'c"])
        return [entry[2:5] for entry in marks.entries.values()] + marks.warnings

    return read


@pytest.mark.parametrize(
    ("typed", "comment"),
    [
        ('"Good, but short; see 2, 3 and 4"', "Good, but short; see 2, 3 and 4"),
        ("Good, but short", "Good, but short"),
        ("'tis fine; it's | clear", "'tis fine; it's | clear"),
        ('"Two points:\n# 1 is right"', "Two points:\n# 1 is right"),
        ('The word "bias" is off', 'The word "bias" is off'),
    ],
)
@pytest.mark.parametrize("version", ["v0a1", ""])
def test_a_comment_is_read_as_typed(read, typed, comment, version):
    row = f"a,why,1,{typed}" + f",{version}" * bool(version)
    assert read(f"{row}\no'c,why,0.5,,\n") == [(1, comment, version), (0.5, "", "")]


def test_a_decimal_comma_is_a_decimal_mark(read):
    assert read('a,linear_cost,"1,5",,\n') == [(1.5, "", "")]
    assert read("a;linear_cost;1,5;Yes, so\n", "Title\n\nStudent;Item;Points;Comment\n") == [
        (1.5, "Yes, so", "")
    ]


def test_every_bad_row_is_reported_at_once(read):
    rows = [
        "a,linear_cost,1,5,,v0a",
        "b,why,2",
        "a,why,1",
        'b,total,3,"So" so',
        "a,why,0",
        "b,late,x",
    ]
    with pytest.raises(InputError) as error:
        read("\n".join(rows))
    said = str(error.value).splitlines()
    assert [line.split(":")[0] for line in said] == [f"marks.csv, row {n}" for n in (3, 4, 6, 7, 8)]
    assert "Write 1.5" in said[0]


@pytest.mark.parametrize("last", ["b,why,1,,", 'b,why,1,5 inches",'])
def test_an_open_quotation_mark_swallows_no_row(read, last):
    with pytest.raises(InputError, match="row 3: .*quotation mark"):
        read(f'a,why,1,"Good,\n{last}\n')


def test_a_sorted_file_loses_no_row(read):
    text = "marks format,1,,,\na,why,1,,\nstudent,item,points,comment,version\nb,why,0,,\n"
    assert read(text, "") == [(1, "", ""), (0, "", "")]


def test_names_are_found_as_people_type_them(assignment):
    rows = ["student,item,points", "Doe, Jo_3,total,4", "reana_1,Linear cost,2", "lab 1 1,why,1"]
    students = ["Doe, Jo_3", "réana_1", "Lab 1.1", "Lab 1-1"]
    marks = parse_marks("\n".join(rows).encode(), assignment, students)
    entries, [warning] = marks.entries, marks.warnings
    assert list(entries) == [("Doe, Jo_3", "total"), ("réana_1", "linear_cost")]
    assert "no student 'lab 1 1'" in warning


@pytest.mark.parametrize(
    ("row", "message"),
    [("a,linear_cots,1,,", "Is it 'linear_cost'"), ("a,why,,,v0123abcd,1,Good", "third column")],
)
def test_a_mark_that_would_be_lost_stops_the_run(read, row, message):
    with pytest.raises(InputError, match=message):
        read(row)


def test_a_comment_wrapped_onto_another_line_is_pointed_out(read):
    assert "row 4 was not used" in read("a,why,1,Good but\nrather short\n")[-1]
