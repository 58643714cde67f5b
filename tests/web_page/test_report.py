import json
import re

import numpy as np
import pytest
from sklearn.svm import SVC

from svm_playground.web_page.report import report_page
from tests.helpers import experiment, table_text, uploaded

ENDING = ["Data", "Split", "Settings"]


def customers(**settings):
    a, b = np.random.default_rng(0).normal(size=(2, 120)).round(3)
    rows = zip(
        [f"secret-{k}" for k in range(120)], a, b, a * b, np.where(a > b, "yes", "no"), strict=True
    )
    return uploaded(table_text(["id", "a", "b", "c", "left"], rows), **settings)


def headings(page):
    return re.findall("<h2>(.*?)</h2>", page.decode())


def test_a_report_holds_libsvms_score_and_every_part():
    chosen = customers(target="left", costs=(1.0, 1.0))
    page, split = report_page(chosen.changed(costs=())), chosen.split()
    oracle = SVC().fit(split.train.Z, split.train.data.y)
    score = oracle.score(split.test.Z, split.test.data.y)
    assert f"Held-out accuracy</dt><dd>{score:.3f}<" in page.decode()
    assert headings(page) == ["Score", "Picture", "What matters", "Threshold", *ENDING]
    for words in ("95% interval", "logistic regression", "fitted to 96 rows", "24 others"):
        assert words in page.decode()
    assert "the cheapest cut on the folds" in report_page(chosen).decode()


@pytest.mark.parametrize("settings", [{"target": "left"}, {"target": "c"}, {"task": "outliers"}])
def test_cells_and_identifiers_go_in_only_when_asked_for(settings, charts_in):
    def quotes_a_row(page):
        charts = json.dumps(charts_in(page), default=np.ndarray.tolist)
        return "secret-" in charts + page.decode()

    assert not quotes_a_row(report_page(customers(**settings)))
    assert quotes_a_row(report_page(customers(**settings), cells=True))


def test_the_words_of_a_text_count_as_cells(charts_in):
    assert len(charts_in(report_page(experiment("messages")))) == 2
    assert len(charts_in(report_page(experiment("messages"), cells=True))) == 3


def test_a_split_by_people_is_explained_with_both_figures():
    text = report_page(experiment("voices", C=10.0, gamma=8.0)).decode()
    assert re.search(r"is 0\.\d+ on new people; (0\.9\d+|1\.000) on new rows of known ones", text)


def test_no_held_out_rows_and_five_rows_still_make_a_report():
    page = report_page(uploaded("u,y\n1.5,a\n2.5,a\n3.1,b\n4.2,b\n0.3,a\n", holdout=0.0))
    assert "a training score flatters" in page.decode()
    assert headings(page)[-3:] == ENDING
