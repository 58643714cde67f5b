import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from svm_playground.tables import make_dataset, reading_code


@pytest.fixture(scope="session")
def manifest(shared_data):
    return json.loads((shared_data / "manifest.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def workbook():
    """Make the bytes of an .xlsx file from each sheet's rows."""

    def make(merged=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
            for cells in merged:
                sheet.merge_cells(cells)
        file = io.BytesIO()
        book.save(file)
        return file.getvalue()

    return make


@pytest.fixture(scope="session")
def check_script(tmp_path_factory):
    """Run the exported reading code on a file's bytes and compare with `make_dataset`."""
    path = tmp_path_factory.mktemp("script") / "table"

    def check(data, table, plan):
        path.write_bytes(data)
        scope = {"PATH": str(path)}
        exec(reading_code(table, plan, "PATH"), scope)
        dataset = make_dataset(table, plan)
        np.testing.assert_array_equal(scope["y"], dataset.y)
        if isinstance(dataset.X, pd.DataFrame):
            pd.testing.assert_frame_equal(scope["X"], dataset.X, check_exact=True)
        else:
            assert scope["X"].shape == dataset.X.shape
            assert (scope["X"] != dataset.X).nnz == 0

    return check
