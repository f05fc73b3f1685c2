import pytest

from course_utils.classroom.marks_file import read_marks
from course_utils.errors import InputError

HEADER = "marks format,1,,,\nstudent,item,points,comment,version\n"


@pytest.fixture
def read(tmp_path, assignment):
    def read(text, header=HEADER):
        (tmp_path / "marks.csv").write_text(header + text, encoding="utf-8")
        entries, warnings = read_marks(tmp_path / "marks.csv", assignment, ["a", "b", "o'c"])
        return [entry[2:] for entry in entries.values()] + warnings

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
