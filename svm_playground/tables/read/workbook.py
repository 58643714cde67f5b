"""Read one sheet of an Excel or OpenDocument workbook as cells of text."""

import io
import zipfile
from datetime import date, datetime, time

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
from svm_playground.tables.table import Reading

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_sheet(data: bytes, sheet: str | None) -> CellGrid:
    """The named sheet, or else the first visible one that holds a table."""
    try:
        if data.startswith(ZIP):
            _check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        worksheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets = tuple(s.name for s in worksheets)
        if sheet is not None and sheet not in sheets:
            raise DataError(f"There is no sheet {quoted(sheet)}. Choose from {listed(sheets)}.")
        visible = [s.name for s in worksheets if s.visible == SheetVisibleEnum.Visible]
        chosen = None
        for title in visible if sheet is None else [sheet]:
            candidate = book.get_sheet_by_name(title, load_merged_cells=False)
            if chosen is None or candidate.height * candidate.width > chosen.height * chosen.width:
                chosen = candidate
            if chosen.width > 1 and chosen.height > 5:
                break
        if chosen is None or chosen.end is None:
            raise DataError("The sheet is empty. Choose a sheet or a file with a table in it.")
        check_extent(chosen.end[0] + 1, chosen.end[1] + 1, MAX_SHEET_CELLS)
        rows = chosen.to_python(skip_empty_area=False)
    except (DataError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # damage can make calamine panic, which is not an Exception
        raise DataError(
            f"The file cannot be opened as a workbook ({error}). Remove any password, and any "
            "stray cells that lie far from the data, and save it again as .xlsx or CSV."
        ) from error
    columns = [pa.chunked_array([list(map(_text, cells))]) for cells in zip(*rows, strict=True)]
    head = [[_text(cell).strip() for cell in row] for row in rows[:HEAD_ROWS]]
    # True fractions arrive with a point. Without any, numbers typed as text choose their mark.
    has_fractions = any(isinstance(c, float) and not c.is_integer() for row in rows for c in row)
    reading = Reading(
        "workbook", decimal="." if has_fractions else None, sheet=chosen.name, sheets=sheets
    )
    return CellGrid(columns, head, reading, {"sheet_name": chosen.name, "engine": "calamine"})


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist()):
            raise DataError(
                "This is a zip archive or a document, not a workbook. "
                "Unpack it and choose the table inside."
            )
        size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        raise DataError(
            f"The workbook unpacks to {size / 2**20:,.0f} MB and the limit is "
            f"{MAX_UNPACKED_BYTES // 2**20} MB. Save the sheet that you need as CSV."
        )


def _text(cell: object) -> str:
    """A cell as pandas spells it, so that the exported script sees the same text."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    if type(cell) is date:
        return str(datetime.combine(cell, time()))
    return str(cell)
