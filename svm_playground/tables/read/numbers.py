"""Read numbers as people write them: 1,234.50 or 1.234,50 or $12 or 45% or (300)."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svm_playground.tables.limits import DataError, Remedy, quoted
from svm_playground.tables.read.cells import Cells, matches, trim
from svm_playground.tables.read.dates import looks_like_date

Edits = tuple[tuple[str, str], ...]

# Missing in any column: nothing, and what programs print for "no value".
SHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
NOT_A_NUMBER = ("nan", "NaN", "-nan", "-NaN", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN")
BLANKS = ("", "?", "<NA>", "NaT", r"\N", "#NA", "#N/A N/A", *NOT_A_NUMBER, *SHEET_ERRORS)
NO_VALUE_LABELS = ("NA", "N/A", "n/a", "None", "NULL", "null")  # labels here; missing to pandas
NOT_AVAILABLE = ("NA", "N/A", "n/a", "na", "n.a.", "N.A.")
MISSING_NUMBERS = frozenset(
    (*BLANKS, *NOT_AVAILABLE, "None", "none", "NONE", "null", "Null", "NULL", "NAN", "nil")
) | {"-", "--", "–", "—", ".", "..", "...", "missing", "Missing", "unknown", "Unknown"}

SPACES = " \xa0\u202f\u2009"
CURRENCIES = "$€£¥₹₩₽"
CURRENCY = f"(?:(?:R|US)?[{CURRENCIES}])"
THOUSANDS = {".": f",'’{SPACES}", ",": f".'’{SPACES}"}
# A pattern, its replacement, and characters without which there is no need to look for it.
SIGN_EDITS = (
    ("−", "-", "−"),
    (f"^([-(]?)[{SPACES}]+", r"\1", SPACES),
    (f"[{SPACES}]+(\\)?)$", r"\1", SPACES),
    (r"^\((.+)\)$", r"-\1", "("),
    (r"^([0-9].*)-$", r"-\1", "-"),
)
FULL_WIDTH = dict(zip("０１２３４５６７８９．－", "0123456789.-", strict=True))
TO_ASCII = str.maketrans(FULL_WIDTH)
CODE = r"0[0-9]{2,}|[0-9]{16,}"  # a postcode or a card number: as a number it would lose digits
DECIMAL_EDITS: dict[str, Edits] = {".": (), ",": ((",", "."),)}
PERCENT_SIGN, HUNDREDTHS = ("%$", ""), ("^(.+)$", r"\1e-2")  # 45% is 0.45, as in a workbook
SWAP_MARKS = bytes.maketrans(b",.", b".,")
TO_FLOAT = pc.CastOptions(pa.float64())
NUMBER_LIKE = re.compile(
    rf"[-+−(]?{CURRENCY}? ?[-+−]?(\d[\d.,'’\xa0\u202f]*( \d{{3}}[\d.,]*)*|[.,]\d+)([eE][-+]?\d+)?"
    rf"([{SPACES}]?(%|{CURRENCY})|[{SPACES}][a-zA-Z°µ]{{1,4}})?[-)]?(?<!,)|[-+]?(?i:inf|infinity)",
    re.ASCII,
)


def looks_like_number(cell: str) -> bool:
    """Whether one cell is a number in any style, whatever its neighbours are."""
    return len(cell) < 40 and NUMBER_LIKE.fullmatch(cell.translate(TO_ASCII)) is not None


def stray_cell(cells: Cells) -> str | None:
    """In text that is too varied for labels and is numbers but for a few cells, one of those."""
    first = cells[:2_000].drop_null()
    values = first.unique()[:200].to_pylist()
    if not (len(values) > 10 or len(values) == len(first) > 2):
        return None
    words = (v for v in values if not looks_like_number(v) and v not in MISSING_NUMBERS)
    has_many_words = any(islice(words, max(1, len(values) // 10), None))
    return None if has_many_words or looks_like_date(values[0]) else first_non_number(cells)


def first_non_number(cells: Cells) -> str | None:
    """A cell that keeps a column from being numbers: a word, or else a number in another style."""
    candidates = cells.filter(~matches(cells, r"-?[0-9]+\.?[0-9]*")).unique().drop_null()
    texts = [text for text in candidates[:10_000].to_pylist() if text not in MISSING_NUMBERS]
    return next((text for text in texts if not looks_like_number(text)), next(iter(texts), None))


def pattern(decimal: str) -> str:
    """A number with this decimal mark, and perhaps with marks between its thousands."""
    mark, group = re.escape(decimal), f"[{THOUSANDS[decimal]}]"
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{2,3}})*{group}[0-9]{{3}})"
    number = f"(?:{whole}(?:{mark}[0-9]*)?|{mark}[0-9]+)(?:[eE][-+]?[0-9]+)?"
    return f"[-+]?(?:{number}|(?i:inf|infinity))"


def to_floats(cells: Cells, decimal: str = ".") -> NDArray[np.float64] | None:
    """Plainly written numbers, with NaN for nulls; None if any cell is something else."""
    if decimal == ",":
        chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
        cells = pa.chunked_array(map(_swap_marks, chunks), pa.string())
    try:
        floats = pc.call_function("cast", [cells], TO_FLOAT)
    except pa.ArrowInvalid:
        return None
    return np.asarray(floats.to_numpy(zero_copy_only=False))


def grouped_to_floats(cells: Cells, decimal: str, edits: Edits) -> NDArray[np.float64] | None:
    """Numbers with thousands marks, which `edits` remove; None if any mark is out of place."""
    # One long text is searched several times faster than its cells. A cell with a line break
    # could pass for two numbers here, but then does not convert.
    lines = _joined(cells.drop_null().combine_chunks(), "\n")
    is_sound = matches(lines, f"(?:{pattern(decimal)}(?:\n|$))*")[0]
    return to_floats(edit(cells, edits)) if is_sound else None


def _joined(cells: Cells, between: str) -> Cells:
    """An array of one text."""
    return pc.binary_join(pa.ListArray.from_arrays([0, len(cells)], cells), between)


def _swap_marks(cells: Cells) -> Cells:
    """Exchange points and commas in one pass over the bytes, so that a point is then refused."""
    valid, offsets, text = cells.buffers()
    swapped = pa.py_buffer(text.to_pybytes().translate(SWAP_MARKS))
    return pa.StringArray.from_buffers(len(cells), offsets, swapped, valid, offset=cells.offset)


def edit(cells: Cells, edits: Edits) -> Cells:
    for old, new in edits:
        literal = old.replace("\\", "")
        if re.escape(literal) == old:  # several times faster than a pattern
            cells = pc.replace_substring(cells, literal, new)
        else:
            cells = pc.replace_substring_regex(cells, old, new)
    return cells


def find_edits(values: Cells, decimals: Sequence[str]) -> Edits | None:
    """The edits that turn every value into a plain number, trying each decimal mark in turn."""
    if not re.search(r"\d|(?i:inf)", first := values[0].as_py()) or len(first) > 40:
        return None
    used = _characters(values)
    edits = tuple(pair for pair in FULL_WIDTH.items() if pair[0] in used) + _unit(values, used)
    used |= {FULL_WIDTH.get(mark, mark) for mark in used}
    values = edit(values, edits)
    for old, new, needed in SIGN_EDITS:
        if used & set(needed) and pc.any(pc.match_substring_regex(values, old)).as_py():
            edits += ((old, new),)
            values = edit(values, edits[-1:])
    for decimal in decimals:
        if matches(values, pattern(decimal)).all():
            groups = tuple((re.escape(mark), "") for mark in THOUSANDS[decimal] if mark in used)
            scale = (HUNDREDTHS,) if PERCENT_SIGN in edits else ()
            return edits + groups + DECIMAL_EDITS[decimal] + scale
    return None


def _characters(values: Cells) -> set[str]:
    """Every character in the values, apart from digits."""
    text = _joined(values, "")[0].as_buffer().to_pybytes()
    return set(text.translate(None, b"0123456789").decode())


def _unit(values: Cells, used: set[str]) -> Edits:
    """Remove a currency sign if there is only one, or a unit that every value carries."""
    first = values[0].as_py()
    if len(signs := used & set(CURRENCIES)) == 1:
        prefixed = re.search(r"(R|US)\$", first)
        return ((re.escape(prefixed[0] if prefixed else signs.pop()), ""),)
    unit = re.search(r"[0-9](\s?(?:[%‰]|°[CF]?|[kcm]?[gm])|\s[^\s\d]{1,8})$", first)
    if unit and pc.all(pc.ends_with(values, unit[1].strip())).as_py():
        return ((f"{re.escape(unit[1].strip())}$", ""),)
    return ()


def find_decimal(samples: dict[str, Cells], delimiter: str, usual: str | None) -> str:
    """The decimal mark that a table's numbers vote for. 1,234 and 1.234 alone prove nothing."""
    cells = trim(pa.concat_arrays(list(samples.values())))
    bare = pc.utf8_trim(cells, f"{CURRENCIES}%()−-+{SPACES}")
    point, comma = matches(bare, pattern(".")), matches(bare, pattern(","))
    points = (point & ~comma).sum() + matches(cells, "-?[$£¥₹][0-9].*").sum()
    commas = (comma & ~point).sum()
    if points or commas:
        return "," if commas > points and (delimiter != "," or not points) else "."
    if usual:
        return usual
    doubtful_marks = {",": "", ";": ".,"}.get(delimiter, ",")
    doubtful = matches(bare, f"[1-9][0-9]{{0,2}}[{doubtful_marks}_][0-9]{{3}}")
    whole = matches(bare, "[0-9]{1,3}")
    shape = (len(samples), -1)
    for name, doubts, wholes in zip(
        samples, doubtful.reshape(shape), whole.reshape(shape), strict=True
    ):
        if not doubts.any():
            continue
        value = samples[name][int(doubts.argmax())].as_py()
        if wholes.any() and doubts.sum() > 2:  # decimals would not always come in threes
            return "." if "," in value else ","
        raise DataError(
            f"In column {quoted(name)}, {quoted(value)} could have a decimal mark or a thousands "
            "mark, and no other number tells which. Choose the file's decimal mark.",
            Remedy.DECIMAL,
        )
    return "."
