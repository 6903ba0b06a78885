"""From a path or bytes to text, refusing what plainly is not a table."""

import io
import os
import re

from gd_core.errors import InputError
from gd_core.reading.limits import MAX_BYTES, MEGABYTE
from gd_core.reading.wording import quote

WHAT_IS_READ = "Use a CSV, TSV, TXT, DAT or XLSX file, or paste the numbers."

_OTHER_FORMATS = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00{4}"
    rb"|....ftyp(hei|avif|mif)": "a picture",
    rb"%PDF-": "a PDF",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY": "a compressed archive",
    rb"\{\\rtf": "a word processor's document",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table|svg)": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*\[\s*\{\s*"': "a list of JSON records",
}
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")
_INVISIBLE = "\x00\x1a\x1f\ufeff\u200b\u200e\u200f"


def load(source: bytes | str | os.PathLike[str]) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                source = file.read(MAX_BYTES + 1)
        except (OSError, ValueError) as error:
            raise InputError(f"The file {quote(str(source))} could not be opened.") from error
    if len(source) > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // MEGABYTE} MB, which is the limit.")
    for signature, kind in _OTHER_FORMATS.items():
        if re.match(signature, source[:200], re.DOTALL):
            raise InputError(f"This is {kind}, which cannot be read as a table. {WHAT_IS_READ}")
    return bytes(source)


def decode(raw: bytes) -> str:
    """The text, with plain line ends and without padding or empty rows at its end."""
    from charset_normalizer import from_bytes

    # Tables are not prose, so the library's ranking by tidiness would turn € into â‚¬.
    matches = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    text = "" if match is None else str(match)
    start = text[:4096]
    if match is None or len(_CONTROL.findall(start)) > 2 + len(start) // 100:
        raise InputError(
            f"This is not text in UTF-8, UTF-16 or Western Windows encoding. {WHAT_IS_READ}"
        )
    del match, matches
    for character in _INVISIBLE:
        if character in text:  # looking is far quicker than replacing
            text = text.replace(character, "")
    if "\r" in text:
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    end = len(text.rstrip(" \t\n,;"))
    if not text[:end].strip():
        raise InputError("The file is empty.")
    line_end = text.find("\n", end)
    return text if line_end in (-1, len(text) - 1) else text[:line_end]
