import contextlib
import datetime
import io
import random
import zipfile

import openpyxl
import pytest

from gd_core.errors import InputError
from gd_core.reading import MAX_UNPACKED_BYTES, read_table

ROWS = [["when", "x", "y"], [datetime.date(2024, 1, 2), 1.125, 300], [None, 2.375, "1.200,5"]]


def workbook(far_cell=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if far_cell:
            sheet[far_cell] = 1
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def repacked(raw, change):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as old, zipfile.ZipFile(packed, "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return packed.getvalue()


def mangled(raw, rng):
    data = bytearray(raw)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        junk = [rng.randbytes(1), b"", bytes([rng.choice(b'\n\t ,;|"[]()=#.-e09')])]
        data[at : at + rng.choice([0, 1, 1, 6])] = rng.choice(junk)
    return bytes(data)


def test_the_first_sheet_with_a_table_is_read():
    raw = workbook(Cover=[["Version", 2]], Empty=[], Data=[["Flats"], [], *ROWS])
    table = read_table(raw)
    assert (table.sheets, table.sheet) == (("Cover", "Empty", "Data"), "Data")
    assert table.frame[["x", "y"]].to_dict("list") == {"x": [1.125, 2.375], "y": [300, 1200.5]}
    assert table.frame["when"][0] == "2024-01-02"
    assert read_table(raw, sheet="Cover").sheet == "Cover"
    with pytest.raises(InputError, match="no sheet named"):
        read_table(raw, sheet="Other")


def test_one_far_away_cell_is_refused():
    with pytest.raises(InputError, match="far-away"):
        read_table(workbook("XFD1048576", Data=ROWS))


def test_a_workbook_that_unpacks_to_too_much_is_refused():
    def pad(name, xml):
        return xml + b" " * MAX_UNPACKED_BYTES if "sheet1" in name else xml

    with pytest.raises(InputError, match="unpacks"):
        read_table(repacked(workbook(Data=ROWS), pad))


@pytest.mark.filterwarnings("error")
def test_mangled_bytes_give_a_table_or_an_input_error():
    rng = random.Random(0)
    texts = [
        b'Title\n\nn,x,y\n"a, b",1.5,"$1,200"\nc,2,?\nTotal,3.5,1200\n',
        "x;y\nm;€\n1,5;2.000\n3;4×10^2\n".encode(),
        b"Data: y x\n 1 2\n 3 4\n",
        b"| a | b |\n|--|--|\n| 1 | 2 |\n",
        b"x = [1, 2] # a\ny = np.array([[3], [4]])\n",
    ]
    book = workbook(Data=ROWS)
    files = [mangled(text, rng) for text in texts for _ in range(150)]
    files += [mangled(book, rng) for _ in range(50)]
    files += [
        repacked(book, lambda name, xml: mangled(xml, rng) if "sheet1" in name else xml)
        for _ in range(100)
    ]
    for raw in files:
        with contextlib.suppress(InputError):
            read_table(raw, header=rng.choice([None, None, True, False]))
