from math import nan

import numpy as np
import pandas as pd
import pytest

from gd_core.errors import InputError
from gd_core.reading import (
    MAX_BYTES,
    MAX_ROWS,
    AmbiguousDecimal,
    read_table,
    suggest_columns,
    write_csv,
)

FLATS = {"area": [30, 46, 60], "price": [31.5, 30.25, 80]}
CLEAN = "area,price\n30,31.5\n46,30.25\n60,80\n"


def read(text, **options):
    return read_table(text.encode(), **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "    "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " ").replace(".", ","),
        "sep=,\n" + CLEAN,
        CLEAN.replace("price\n", "price\n-,-\n"),
        f"```csv\n{CLEAN}```",
        "Flats in the centre,\n,\n" + CLEAN + ",\n",
        "Exported,2024\nRows,3\n\n" + CLEAN,
        "A line of prose about 3 flats, or so.\n" * 300 + CLEAN,
        CLEAN + "Total,141.75\n\nSource: a survey, 2020\n",
        CLEAN + "\nlow,high\n1,2\n",
        "area,price\nm²,€\n30,31.5\n\n# moved 3,4\n46,30.25\narea,price\n60,80",
        "Model: 2 parameters\n B0 1.5 0.2\n\nData: area price\n 30 31.5\n 46 30.25\n 60 80",
        "| area | price |\n|---|--:|\n| 30 | 31.5 |\n| 46 | 30.25 |\n| 60 | 80 |",
        "area\tprice\n30 m2\t31,50 €\n46 m2\t30,25 €\n60 m2\t80 €",
        "area\t30\t46\t60\nprice\t31.5\t30.25\t80",
        "import numpy as np\narea = np.array([[30], [46], [60]])  # m²\nprice = [31.5, 30.25,\n80]",
        "area <- c(30, 46, 60)\nprice <- c(31.5, 30.25, 80)\nplot(area, xlim=(0, 9))",
    ],
    ids=lambda text: repr(text[:30]),
)
def test_every_way_of_saving_gives_the_same_table(text):
    assert read(text).frame.to_dict("list") == FLATS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    table = read_table("Fläche (m²);Preis\r\n30;31,5 €\r\n46;1 400 €\r\n".encode(encoding))
    assert table.frame.to_dict("list") == {"Fläche (m²)": [30, 46], "Preis": [31.5, 1400]}
    assert table.units == {"Preis": "€"}


@pytest.mark.parametrize("first", ["1,2", "?,2", "abc,2", "Ann,2000", "2019,2020"])
def test_the_first_row_is_never_lost(first):
    table = read(f"{first}\n3,4\n5,6")
    assert (len(table.frame), table.has_header) == (3, False)


def test_the_header_can_be_overruled():
    assert list(read("1,2\n3,4", header=True).frame) == ["1", "2"]
    assert len(read(CLEAN, header=False).frame) == 4


def test_names():
    assert list(read("x,x,\n1,2,3").frame) == ["x", "x (2)", "Column 3"]
    assert list(read("a b\nr1 1 2\nr2 3 4").frame) == ["Column 1", "a", "b"]
    assert list(read("land,2019,2020\nA,1,2\nB,3,4").frame) == ["land", "2019", "2020"]


def test_gaps_stay_in_their_cells():
    table = read("x,y\n1,?\nN/A,2\n3,#DIV/0!\n4,3O\n5\n6,1,200\n7,8\n8,9")
    np.testing.assert_equal(table.frame["x"].tolist(), [1, nan, 3, 4, 5, nan, 7, 8])
    np.testing.assert_equal(table.frame["y"].tolist(), [nan, 2, nan, nan, nan, nan, 8, 9])
    assert "“3O”" in " ".join(table.notes)


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("x;y\n1,250;3,5\n2,500;6", [1.25, 2.5]),
        ("x;y\n1.250;3,5\n2.500;6", [1250, 2500]),
        ("x,y\n1.250,3\n2.500,6", [1.25, 2.5]),
        ('x,y\n"1,250",3\n"2,500",6', [1250, 2500]),
        ("x\ty\n$1,250\t3\n$2,500\t6", [1250, 2500]),
    ],
)
def test_the_whole_file_settles_the_decimal_mark(text, x):
    assert read(text).frame["x"].tolist() == x


def test_a_computed_list_is_named_as_left_out():
    table = read("t = list(range(2))\nx = [1, 2]\ny = [3, 4]")
    assert list(table.frame) == ["x", "y"]
    assert "“t” could not be read" in table.notes[-1]


def test_a_true_ambiguity_is_put_to_the_user():
    text = "x;y\n1,250;3\n2,500;6"
    with pytest.raises(AmbiguousDecimal) as raised:
        read(text)
    assert (raised.value.example, raised.value.readings) == ("1,250", {".": 1250, ",": 1.25})
    assert read(text, decimal=".").frame["x"].tolist() == [1250, 2500]


@pytest.mark.parametrize("cells", [("5 kg", "300 g"), ("$5", "€6"), ("1.5k", "900"), ("5%", "0.1")])
def test_mixed_units_stay_text(cells):
    table = read("x,y\n1,{}\n2,{}".format(*cells))
    assert tuple(table.frame["y"]) == cells
    assert "mixes units" in table.notes[0]


@pytest.mark.parametrize("date", ["2024-01-31", "31.01.2024", "1/31/2024", "31 Jan", "12:30"])
def test_dates_stay_text(date):
    assert read(f"when,y\n{date},1\n{date},2").frame["when"].tolist() == [date] * 2


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"x,y\n", "numbers"),
        (lambda: b"name,town\nflat,north\n", "numbers"),
        (lambda: b"\x89PNG\r\n\x1a\n", "picture"),
        (lambda: b"%PDF-1.7\n1 0 obj", "PDF"),
        (lambda: b"1" * (MAX_BYTES + 1), "20 MB"),
        (lambda: b"1,2\n" * (MAX_ROWS + 1), "250,000 rows"),
        (lambda: b"1," * 200 + b"1", "201 columns"),
        (lambda: b"x,y\n1,5,2,5\n3,5,4,5", "2 names"),
        (lambda: b'n,x,y\n"A,1,2\nB,3,4\nC,5,6', "not closed"),
        (lambda: b'x,y,n\n1,2,a\n3,4,"b\n5,6,c', "not closed"),
        (lambda: b"x = [1, 2, 3]\ny = [1, 2]", "differ in length"),
        (lambda: b"x = [1, 2]\ny = np.array([1, 2]) * 10", "never run"),
        (lambda: b"x = np.arange(2)\ny = [3, 4]", "never run, so “x”"),
    ],
)
def test_a_refusal_names_its_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        read_table(make())


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("x,y\n1,5\n2,7\n3,8", ("x", "y")),
        ("y,x\n5,1\n7,2\n8,3", ("x", "y")),
        (",TV,Sales\n1,9,5\n2,4,7\n3,6,8", ("TV", "Sales")),
        ("HouseId,SalePrice,area\n17,9,5\n12,4,7", ("area", "SalePrice")),
    ],
)
def test_suggested_columns(text, choice):
    assert suggest_columns(read(text).frame) == choice


def test_one_column_of_numbers_is_not_enough_to_choose_from():
    with pytest.raises(InputError, match="only “age”"):
        suggest_columns(read("name,age\nAnn,3\nBo,4").frame)


@pytest.mark.parametrize(
    "names",
    [
        ["=1+1", "@x"],
        ["-a", "'b"],
        ["2020", "1.5"],
        ["Price ($) in $1000s", "a.b[0]:c"],
        ["![x](y)", 'say "hi", then; go'],
        ["NA", "# rooms"],
        ["x = [1, 2]", "y = [3, 4]"],
    ],
)
def test_a_download_reads_back_exactly(names):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(50, 2)) * 10.0 ** rng.integers(-300, 300, size=(50, 2))
    values[3, 0] = nan
    frame = pd.DataFrame(values, columns=names)
    written = write_csv(frame)
    assert written.decode("utf-8-sig").lstrip('"')[0] not in "=+-@"
    pd.testing.assert_frame_equal(read_table(written).frame, frame, check_exact=True)


def test_long_messy_columns_are_correctly_rounded():
    values = np.random.default_rng(1).normal(size=3000) * 1e5
    swap = str.maketrans(".,", ",.")
    text = "\n".join(f"{row};{value:,} €".translate(swap) for row, value in enumerate(values))
    assert read(text).frame["Column 2"].tolist() == values.tolist()
