import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import course_utils as cu
from course_utils.fitting import cells, workbook

CLEAN = {"größe": [1200.5, 950, -3], "zone": ["a b", "c", "c"], "price": [215000, 99000, 1000]}
SPELLINGS = {
    "plain": "größe,zone,price\n1200.5,a b,215000\n950,c,99000\n-3,c,1000\n",
    "european": "größe;zone;price\r\n1.200,5;a b;215.000 €\r\n950;c;99.000 €\r\n-3;c;1.000 €\r\n",
    "accounting": 'größe,zone,price\n"1,200.5",a b,"$215,000"\n950,c,"$99,000"\n(3),c,"$1,000"',
    "titled": "Sales,,\nExported,2024,\n,,\ngröße,zone,price\n1200.5,a b,215000\n\n950,c,99000\n"
    "-3,c,1000\nSource: us,,\n",
    "comments": '# a "note, here\n#another\ngröße\tzone\tprice\n1200.5\ta b\t215000\n# more\n'
    "950\tc\t99000\n-3\tc\t1000\n",
    "aligned": 'größe   zone   price\n1200.5  "a b"  215000\n  950  c   99000\n  -3  c\t1000\n',
    "hint": "sep=|\n|größe||zone|price|\n|1200.5||a b|215000|\n|950||c|99000|\n|-3||c|1e3|\n",
    "units": "größe,zone,price\n(m),,[$]\n1200.5 m,a b,215000\n950 m,c,99000\n-3 m,c,1000\n",
    "two pasted": "größe,zone,price\n1200.5,a b,215000\ngröße,zone,price\n950,c,99000\n-3,c,1000\n"
    "Total,,315000\n",
    "numpy": '# größe zone price\n1200.5 "a b" 215000\n950 c 99000\n-3 c 1000\n',
}


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        (tmp_path / "t.csv").write_bytes(text.encode(saved_as))
        return cu.read_table(tmp_path / "t.csv", **options)

    return read


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_every_spelling_gives_the_clean_table(read, spelling, encoding):
    assert read(SPELLINGS[spelling], encoding).to_dict("list") == CLEAN


@given(
    st.integers(0, 1000),
    st.sampled_from([",", ";", "\t", " "]),
    st.integers(2, 5),
    st.integers(2, 30),
)
def test_a_headerless_file_keeps_every_row_and_digit(tmp_path_factory, seed, separator, n, m):
    values = np.random.default_rng(seed).normal(size=(m, n)) * 1000
    path = tmp_path_factory.mktemp("t") / "t.txt"
    path.write_text("\n".join(separator.join(map(repr, row)) for row in values.tolist()))
    # Before version 3.1, pandas can round the last digit.
    rounding = 1e-14 * (tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1))
    assert cu.read_table(path).to_numpy() == pytest.approx(values, rel=rounding, abs=0)


@pytest.mark.parametrize("first", ["0.5,M", "?,M", "0.5,"])
def test_text_or_a_gap_in_the_first_row_does_not_make_it_a_header(read, first):
    assert read(f"{first}\n1.5,M\n2.5,R\n3.5,M\n4.5,R\n").shape == (5, 2)


def test_a_stray_word_is_reported_with_its_row(read):
    with pytest.warns(cu.TableWarning, match="'x' holds numbers, but '5k' is not one: row 4"):
        table = read("x,y\n1,2\n\n5k,3\n?,4\n7,5\n")
    assert table.x.isna().tolist() == [False, True, True, False]


def test_a_word_for_a_gap_is_a_label_among_labels(read):
    table = read("area,y\nNone,1\nNA,NA\n-,3\n?,4\n,5\nEU,6\n")
    assert table.area.fillna("gap").tolist() == ["None", "NA", "-", "gap", "gap", "EU"]
    assert table.y.isna().sum() == 1
    assert read("area,y\nNA,1\nEU,NA\n", missing={"area": "NA"}).area.isna().sum() == 1


def test_it_is_a_gap_if_it_is_rare_and_the_numbers_have_it_too(read):
    text = "sex,y\n" + "male,1\nfemale,2\n" * 20 + "NA,3\n"
    assert read(text).sex.isna().sum() == 0 and read(text + "male,NA\n").sex.isna().sum() == 1


@pytest.mark.parametrize(
    "labels",
    [
        ["1Fam"] * 30 + ["Duplex"],
        ["2WD", "4WD"],
        ["0", "1", "2", "3+"] * 3,
        ["1st", "2nd", "3rd"],
        [*map(str, range(1, 21)), "<1", ">20", ">20"],
    ],
)
def test_labels_that_start_with_a_digit_stay_labels(read, labels):
    assert read("kind,y\n" + "".join(f"{label},1.5\n" for label in labels)).kind.tolist() == labels


@pytest.mark.parametrize("separator", ",;\t")
def test_thousands_beside_hundreds_are_never_read_as_small(read, separator):
    text = ("area,y\n" + "2.330,1\n950,2\n1.189,3\n" * 9).replace(",", separator)
    with pytest.raises(cu.TableError, match="2.330 could be 2.33 or 2330"):
        read(text)
    assert read(text, decimal=",").area.tolist() == [2330, 950, 1189] * 9


LONG = "x;g;y\n" + "".join(f"{k % 900};a;{k}\n" for k in range(3000))


@pytest.mark.parametrize(
    ("ending", "last_row", "note"),
    [
        ("1.061;b;0,5\n", [1061, "b", 0.5], ""),
        ("x;g;y\n7;b;8;;\n", [7, "b", 8], "row 3002 as the header again"),
        ("# a; comment; with; many; cells\n\n7;b;8\n\n", [7, "b", 8], "row 3003 as empty"),
        ('7;"b\nc";8\nSource: us\n', [7, "b c", 8], "row 3003 below the table"),
        ("7;# 4;8\n;Total;4498508\n", [7, "# 4", 8], "row 3003 as totals"),
    ],
)
def test_what_lies_past_the_sample_is_read_by_the_same_rules(read, ending, last_row, note):
    table = read(LONG + ending)
    assert len(table) == 3001 and table.iloc[-1].tolist() == last_row
    assert note in " ".join(table.attrs["notes"])


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("1;a;2;3\n4;a;5\n", "Row 3002 has 4 cells"),
        ('1;"a;2\n3;a;4\n5;a;6\n7;a";8\n', "Row 3002 .*never closed"),
        ('1;"a;2\n', "Row 3002 .*never closed"),
        ("1.061;a;2\n", "1.061 could be"),
    ],
)
def test_a_fault_past_the_sample_is_found(read, ending, message):
    with pytest.raises(cu.TableError, match=message):
        read(LONG + ending)


def test_every_row_is_kept_or_listed(read):
    table = read("unit,x,y\n# 1,2,3\nflat,4\n# a remark\nNA,NA,NA\n# 5,6,7\n")
    assert table.unit.tolist() == ["# 1", "flat", "NA", "# 5"]
    assert "row 4 as comments" in table.attrs["notes"][0]
    assert "Too few cells in row 3" in table.attrs["notes"][1]


def test_a_unit_may_touch_its_number(read):
    assert read("ram,y\n8GB,1kg\n16GB,2kg\n").to_dict("list") == {"ram": [8, 16], "y": [1, 2]}


def test_subtotals_are_no_data(read):
    table = read("shop,y\na,1\na,2\na total,3\nb,4\nb,6\nb total,10\nTotal Fitness,5\nc,1\n")
    assert table.y.tolist() == [1, 2, 4, 6, 5, 1]


def test_row_names_that_r_leaves_out_of_the_header(read):
    table = read('"x" "y"\n"1" 5 6\n"3" 7 9\n"8" 2 1\n')
    assert table.to_dict("list") == {"": [1, 3, 8], "x": [5, 7, 2], "y": [6, 9, 1]}


def test_quotes_and_gaps_as_r_writes_them(read):
    table = read(
        '"name" "boat" "y"\n"1" "Li, \\"Jo\\" B" NA 6\n"2" "Ng, Al" "C" 9\n"3" "Wu, Di" NA 1\n'
    )
    assert table.name[0] == 'Li, "Jo" B' and table.boat.isna().tolist() == [True, False, True]


def test_prose_above_an_aligned_table_is_no_header(read):
    table = read(
        "Milk from some of our cows\nas weighed in the year past\n\nage milk\n3 20\n4 22\n"
    )
    assert table.to_dict("list") == {"age": [3, 4], "milk": [20, 22]}


def test_a_workbook_is_read_as_it_looks(tmp_path):
    book = openpyxl.Workbook()
    for row in [["site", "cut", "y"], ["north", 0.07, 1], [None, 0.12345, 2], ["south", 1, 3]]:
        book.active.append(row)
        book.active.cell(book.active.max_row, 2).number_format = "0%"
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "t.xlsx")
    table = cu.read_table(tmp_path / "t.xlsx")
    assert list(table.site) == ["north", "north", "south"] and list(table.cut) == [7, 12.345, 100]


@pytest.mark.parametrize(
    ("text", "message", "option", "first_row"),
    [
        (
            "x;y\n1,234;5\n2,500;6\n",
            r"1,234 could be 1234 or 1.234.*--decimal",
            {"decimal": ","},
            [1.234, 5],
        ),
        ("x;y\n1.234;5\n2.500;6\n", "--decimal", {"decimal": ","}, [1234, 5]),
        ("0,1,2\n5,3,9\n7,1,4\n", "Row 1 could be.*--header-row", {"header_row": 1}, [5, 3, 9]),
        ("x,2020\n5,3\n7,1\n", "Row 1 could be", {"header_row": 1}, [5, 3]),
        ("size,cost\nmetres,euros\n5,3\n7,1\n", "Rows 1 and 2", {"header_row": 2}, [5, 3]),
    ],
)
def test_what_is_ambiguous_names_the_option_that_settles_it(read, text, message, option, first_row):
    with pytest.raises(cu.TableError, match=message):
        read(text)
    assert read(text, **option).iloc[0].tolist() == first_row


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("x,y\n1,2\n3,\x004\n", "NUL|not text"),
        ("x,y\n", "no rows"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "Row 3 has 3 cells"),
        ("x,y\n$1,2\n€3,4\n", r"mixes \$ and €"),
        ("x,y\n10%,2\n0.3,4\n", "mixes % and plain"),
        ('x,n,y\n1,a,2\n3,"b,4\n5,c,6\n7,d,8\n', "Row 3 .*never closed"),
        (",".join("1" * 2001), "limit of 2,000 columns"),
    ],
)
def test_bad_files_get_a_reason(read, text, message):
    with pytest.raises(cu.TableError, match=message):
        read(text)


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["A title"], [], ["z", "x", "y"], ["1.500", 1.234, "2,5"], ["2.000", 5.678, 3]]:
        book.active.append(row)
    book.create_sheet("notes").append(["Nothing here"])
    book.save(tmp_path / "t.xlsx")
    assert cu.read_table(tmp_path / "t.xlsx").to_dict("list") == {
        "z": [1500, 2000],
        "x": [1.234, 5.678],
        "y": [2.5, 3],
    }
    book.copy_worksheet(book.active)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(cu.TableError, match="--sheet from 'Sheet'"):
        cu.read_table(tmp_path / "t.xlsx")
    assert len(cu.read_table(tmp_path / "t.xlsx", sheet="Sheet Copy")) == 2


def test_files_past_the_limits_are_refused(tmp_path, read, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNZIPPED", 1000)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2000)
    with pytest.raises(cu.TableError, match="unpacks to over"):
        cu.read_table(tmp_path / "t.xlsx")
    monkeypatch.setattr(cells, "MAX_BYTES", 10)
    with pytest.raises(cu.TableError, match="over the limit"):
        read("x,y\n1,2\n3,4\n")
