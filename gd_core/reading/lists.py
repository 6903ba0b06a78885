"""Lists pasted from code, such as `y = np.array([300, 500])`. They are parsed, never run."""

import re

import pyarrow as pa

from gd_core.errors import InputError
from gd_core.reading.grid import Grid
from gd_core.reading.limits import MAX_LIST_ENTRIES, check_size
from gd_core.reading.wording import count, quote, quote_some

_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|(?:#|//|(?<!\d)%).*""")
# A name and "=", "<-" or ":", any calls such as np.array(, and the bracket that opens the list.
_OPENING = re.compile(
    r"""
    (?: (?: (?<![\w.])(?P<name>[^\W\d][\w.]{0,80}+) | ["'](?P<key>[^"'\n]{1,80})["'] )
        (?::\ *[\w.\[\]]{1,40}+(?=\ *=))? \ *+(?:=|<-|:)\s*+
      | ^\ *+ )
    (?: (?:[\w.]{1,40}+\(\s*+){0,3}\[ | (?:[\w.]{1,40}+\((?=\())? (?:c)?\( )
    """,
    re.VERBOSE | re.MULTILINE,
)
_BARE_LIST = re.compile(r"(?m)^ *([^\W\d]\w*) *[=:] *([-−.\d][^\n=:]*,[^\n=:]*)$")
_POINTS = re.compile(r"\s*(?:\([^(),]++,[^()]++\)[\s,;]*+){2,}+")  # (1, 2), (3, 4)
_ENTRY = re.compile(r""""[^"]*"|'[^']*'|[^,\s][^,]*""")
_INNER_LIST = re.compile(r"[\[(]([^\[\]()]*)[\])]")
_ARITHMETIC = re.compile(r"[ )]*+(\.reshape\([^)]*\) *)?[-+*/@^]")
_COMPUTED = re.compile(
    r"(?m)^ *([^\W\d]\w{0,80}+) *(?:=|<-) *(?:[\w.]{1,40}+\(){0,2}(?:\w{1,20}+\.){0,2}"
    r"(?:a?range|linspace|seq|rand\w?)\("
)
_ROW_OF_A_TABLE = re.compile(r"(?m)^(?=[^\n=(]*$)[^\n\d]*+\d[^\n]*[,;\t| ][^\n]*")


def read_lists(text: str) -> Grid | None:
    """A column for each list, or None if the text is not made of lists."""
    if len(text) < 100_000 and not _BARE_LIST.sub("", text).strip():
        text = _BARE_LIST.sub(r"\1 = [\2]", text)
    if _POINTS.fullmatch(text):
        text = f"[{text}]"
    start = text[:4000]
    if not ("[" in start or "(" in start) or not _OPENING.search(_COMMENT.sub(r"\1", start)):
        return None
    text = _COMMENT.sub(r"\1", text)

    lists: list[tuple[str, str, bool]] = []
    position = other_rows = 0
    while opening := _OPENING.search(text, position):
        other_rows += _count_rows(text[position : opening.start()])
        name = opening["name"] or opening["key"] or ""
        end = _closing_bracket(text, opening.end())
        if other_rows > 1 or len(lists) > 1000 or (end is None and not name):
            return None
        if end is None:
            raise InputError(f"The list {quote(name)} has no closing bracket.")
        inside = text[opening.end() : end]
        before = text[max(opening.start() - 2, 0) : opening.start()].strip()
        # As in figsize=(8, 6).
        argument = before.endswith(("(", ",")) and re.search(r"=\s*\($", opening[0])
        if opening[0].endswith("[") or ("," in inside and not argument):
            lists.append((name, inside, bool(_ARITHMETIC.match(text, end + 1))))
        position = end + 1
    if other_rows + _count_rows(text[position:]) > 1:
        return None
    lists = [found for found in lists if re.search(r"(?<![\w\[])\d|\[\d|^\s*['\"]", found[1])]
    if not any(re.search(r"\d", inside) for _, inside, _ in lists):
        return None
    grid = _grid(lists)
    if computed := _COMPUTED.findall(text):
        cause = f"Pasted code is never run, so {quote_some(computed)} could not be read."
        if len(grid.columns) < 2:
            raise InputError(f"{cause} Paste the resulting numbers.")
        grid.notes.append(cause)
    return grid


def _count_rows(text: str) -> int:
    """Lines between the lists that look like a table's, which then is the real content."""
    return len(
        _ROW_OF_A_TABLE.findall("\n".join(line[:200] for line in text[:4000].split("\n")[1:]))
    )


def _closing_bracket(text: str, start: int) -> int | None:
    depth = 1
    for bracket in re.compile(r"[\[\]()]").finditer(text, start):
        depth += 1 if bracket[0] in "[(" else -1
        if depth == 0:
            return bracket.start()
    return None


def _grid(lists: list[tuple[str, str, bool]]) -> Grid:
    if (
        sum(max(inside.count(mark) for mark in ", \n;") for _, inside, _ in lists)
        > MAX_LIST_ENTRIES
    ):
        raise InputError(f"The lists hold over {MAX_LIST_ENTRIES:,} entries. Use a CSV file.")
    for name, _, computed in lists:
        if computed:
            raise InputError(
                f"The list {quote(name or 'pasted')} is followed by arithmetic, and pasted code is "
                "never run. Paste the resulting numbers."
            )
    unnamed_rows = len(lists) > 2 and not any(name for name, _, _ in lists)
    if unnamed_rows and len(_entries(lists[0][1])) < len(lists):  # "[1, 2]" on each line
        lists = [("", "".join(f"[{inside}]" for _, inside, _ in lists), False)]

    names: list[str] = []
    columns: list[list[str]] = []
    for name, inside, _ in lists:
        found = _columns(name, inside)
        numbered = [f"{name}{place + 1}" if name else "" for place in range(len(found))]
        names += [name] if len(found) == 1 else numbered
        columns += found
        check_size(len(found[0]), len(columns))
    if len({len(column) for column in columns}) > 1:
        short, *_, long = sorted(range(len(columns)), key=lambda place: len(columns[place]))
        raise InputError(
            f"The lists differ in length: {quote(names[long] or f'Column {long + 1}')} has "
            f"{count(len(columns[long]), 'value')} and "
            f"{quote(names[short] or f'Column {short + 1}')} has {len(columns[short]):,}."
        )
    named = [name for name, _, _ in lists if name]
    note = f"Read {count(len(lists), 'list')}{': ' + quote_some(named) if named else ''}."
    arrays = [pa.array(column, pa.string()) for column in columns]
    return Grid(arrays, "program", names if named else None, notes=[note])


def _columns(name: str, inside: str) -> list[list[str]]:
    """One column for a flat list, or several for a list of rows."""
    inside = re.sub(r"(?:np\.)?(?:float|int)\d*\(([^()]*)\)", r"\1", inside)
    nested = inside.lstrip().startswith(("[", "("))
    parts = _INNER_LIST.findall(inside) if nested else inside.split(";")
    rows = [entries for part in parts if (entries := _entries(part))]
    if len(rows) <= 1:
        return rows or [[]]
    if len({len(row) for row in rows}) > 1:
        raise InputError(f"The rows of the list {quote(name or inside)} differ in length.")
    return [list(column) for column in zip(*rows, strict=True)]


def _entries(inside: str) -> list[str]:
    entries = _ENTRY.findall(inside) if "," in inside else inside.split()
    if "..." in entries:
        raise InputError("A list is cut short by “...”. Print it in full and paste it again.")
    return [entry.strip().strip("\"'") for entry in entries]
