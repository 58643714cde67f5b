"""Read one sheet of an Excel or OpenDocument workbook as cells of text."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree import ElementTree

import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from svm_playground.tables.limits import (
    MAX_SHEET_CELLS,
    MAX_UNPACKED_BYTES,
    DataError,
    check_extent,
    listed,
    quoted,
)
from svm_playground.tables.read.cells import HEAD_ROWS, CellGrid
from svm_playground.tables.read.frames import cell_text
from svm_playground.tables.table import Reading

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
FORMULA = re.compile(rb"<c ([^>]*)><f\b[^<]*(?:</f>)?(?:<v>([^<]*))?")  # a cell and its result


def sheet_names(data: bytes) -> tuple[str, ...]:
    with _opened(data) as book:
        return _names(book)


def read_sheet(data: bytes, sheet: str | None, usual: str | None = None) -> CellGrid:
    """The named sheet, or else the first visible one that holds a table, trying `usual` first."""
    with _opened(data) as book:
        sheets = _names(book)
        if sheet is not None and sheet not in sheets:
            raise DataError(f"There is no sheet {quoted(sheet)}. Choose from {listed(sheets)}.")
        visible = sorted(_names(book, visible_only=True), key=lambda title: title != usual)
        chosen = None
        for title in visible if sheet is None else [sheet]:
            candidate = book.get_sheet_by_name(title, load_merged_cells=False)
            if chosen is None or candidate.height * candidate.width > chosen.height * chosen.width:
                chosen = candidate
            if chosen.width > 1 and chosen.height > (1 if title == usual else 5):
                break
        if chosen is not None and data.startswith(ZIP):
            _check_calculated(data, chosen.name)
        if chosen is None or chosen.end is None:
            raise DataError("The sheet is empty. Choose a sheet or a file with a table in it.")
        check_extent(chosen.end[0] + 1, chosen.end[1] + 1, MAX_SHEET_CELLS)
        rows = chosen.to_python(skip_empty_area=False)
    columns = [pa.chunked_array([list(map(cell_text, cells))]) for cells in zip(*rows, strict=True)]
    head = [[cell_text(cell).strip() for cell in row] for row in rows[:HEAD_ROWS]]
    # True fractions arrive with a point. Without any, numbers typed as text choose their mark.
    has_fractions = any(isinstance(c, float) and not c.is_integer() for row in rows for c in row)
    reading = Reading(
        "workbook", decimal="." if has_fractions else None, sheet=chosen.name, sheets=sheets
    )
    return CellGrid(columns, head, reading, {"sheet_name": chosen.name, "engine": "calamine"})


def is_workbook(data: bytes) -> bool:
    """Told from the first members' names too, so that one which is cut short is still known."""
    if not data.startswith(ZIP):
        return data.startswith(OLD_OFFICE)
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return re.search(rb"docProps/|Content_Types|xl/", data[:1_000]) is not None
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return bool({"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist()))


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    try:
        if data.startswith(ZIP):
            _check_size(data)
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except (DataError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # damage can make calamine panic, which is not an Exception
        raise DataError(
            f"The file cannot be opened as a workbook ({error}). Remove any password, and any "
            "stray cells that lie far from the data, and save it again as .xlsx or CSV."
        ) from error


def _names(book: CalamineWorkbook, *, visible_only: bool = False) -> tuple[str, ...]:
    return tuple(
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
        and (sheet.visible == SheetVisibleEnum.Visible or not visible_only)
    )


def _check_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        raise DataError(
            f"The workbook unpacks to {size / 2**20:,.0f} MB and the limit is "
            f"{MAX_UNPACKED_BYTES // 2**20} MB. Save the sheet that you need as CSV."
        )


def _check_calculated(data: bytes, sheet: str) -> None:
    """Programs write formulas without their results, which would pass for gaps or zeros."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return
        book, links = (
            ElementTree.fromstring(archive.read(name))
            for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
        )
        entry = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
        path = next(
            link.attrib["Target"] for link in links if link.get("Id") in entry.attrib.values()
        )
        xml = archive.read(path[1:] if path.startswith("/") else f"xl/{path}")
    # A calculated empty text has the type "str". XlsxWriter puts 0 and asks for a calculation.
    formulas = FORMULA.findall(xml) if b"</f>" in xml else []
    is_pending = book.find(".//{*}calcPr[@fullCalcOnLoad='1']") is not None
    if not (is_pending and all(value in (b"", b"0") for _, value in formulas)):
        formulas = [(cell, value) for cell, value in formulas if not value and b'"str"' not in cell]
    if formulas:
        place = re.search(rb'r="(\w+)"', formulas[0][0])
        raise DataError(
            f"Sheet {quoted(sheet)} has formulas that were never calculated"
            f"{f', as in cell {place[1].decode()}' if place else ''}, so their values are not in "
            "the file. Open it in a spreadsheet program, save it, and choose it again."
        )
