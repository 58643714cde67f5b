"""The classes that saved models hold. Their names, this module's and their state are a format."""

import os
from dataclasses import asdict
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline

from svm_playground.tables.dataset import ODD, USUAL, features_of
from svm_playground.tables.limits import DataError
from svm_playground.tables.plan.plan import Column, Plan
from svm_playground.tables.raw_frames import Layout, layout_of, table_from_frame
from svm_playground.tables.read.files import read_table
from svm_playground.tables.schema import KnownColumn, Schema
from svm_playground.tables.table import Conversion, Reading, ReadOptions, Table

VERSION = 1


class Cleaner(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """From a raw data frame, or a file's path or bytes, to features, by the app's own reader.

    `recipe` is plain data, so that it outlives the classes from which it was taken.
    """

    def __init__(self, recipe: dict[str, Any]) -> None:
        self.recipe = recipe

    @classmethod
    def of(cls, table: Table, plan: Plan) -> Self:
        schema = asdict(Schema.of(table))
        categories = {column.name for column in plan.used if column.role == "category"}
        for name, known in schema["columns"].items():
            if name not in categories:  # the model has no need of names or messages
                known["labels"], known["conversion"]["spellings"] = (), ()
        columns = [
            {name: getattr(column, name) for name in ("name", "kind", "role", "parts", "gap")}
            for column in plan.columns
        ]
        recipe = {"version": VERSION, "schema": schema, "layout": asdict(layout_of(table))}
        recipe |= {"columns": columns, "target": plan.target, "task": plan.task}
        recipe["sparse_features"] = (
            table.columns[1:] if table.is_sparse and not plan.stays_sparse else ()
        )
        return cls(recipe)

    @property
    def feature_names_in_(self) -> Any:
        names = self.recipe["sparse_features"] or [column.name for column in self._plan().used]
        return np.array(names, object)

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def transform(self, X: Any) -> Any:
        if self.recipe["version"] > VERSION:
            raise DataError("This model was saved by a newer SVM Playground. Upgrade to use it.")
        plan, schema = self._plan(), self._schema()
        if isinstance(X, str | os.PathLike | bytes):
            options = ReadOptions(keep_rows=schema.reading.keep_rows)
            table = read_table(X, schema, options=options)
        elif schema.sparse_width:
            return self._from_matrix(X, schema.sparse_width)
        else:
            frame = pd.DataFrame(X.toarray() if hasattr(X, "toarray") else X)
            table = table_from_frame(frame, plan, schema, Layout(**self.recipe["layout"]))
        return features_of(table, plan)

    def _from_matrix(self, X: Any, width: int) -> Any:
        """Rows like a LIBSVM file's, whose last features may be absent because they are all 0."""
        names = list(self.recipe["sparse_features"])
        if names and isinstance(X, pd.DataFrame) and set(names) <= set(X.columns):
            return X[names].astype(float)
        least = 0 if sparse.issparse(X) else width
        if np.ndim(X) != 2 or not least <= np.shape(X)[1] <= width:
            raise DataError(
                f"The model takes {width:,} features, and these rows have the shape {np.shape(X)}. "
                "Give predict the file's path instead."
            )
        rows = sparse.csr_matrix(X, dtype=float)
        matrix = sparse.csr_matrix((rows.data, rows.indices, rows.indptr), (np.shape(X)[0], width))
        return pd.DataFrame(matrix.toarray(), columns=names) if names else matrix

    def _plan(self) -> Plan:
        recipe = self.recipe
        columns = tuple(
            Column(**each, missing=0, allowed=(), treatment="", reason="")
            for each in recipe["columns"]
        )
        return Plan(recipe["target"], recipe["task"], columns, not recipe["sparse_features"])

    def _schema(self) -> Schema:
        stored = self.recipe["schema"]
        columns = {
            name: KnownColumn(**known | {"conversion": Conversion(**known["conversion"])})
            for name, known in stored["columns"].items()
        }
        return Schema(**stored | {"columns": columns, "reading": Reading(**stored["reading"])})


class OddRowsPipeline(Pipeline):  # type: ignore[misc]
    """A pipeline that ends in a one-class SVM, and answers in the app's words."""

    def predict(self, X: Any, **params: Any) -> Any:
        return np.where(self.decision_function(X, **params) < 0, ODD, USUAL).astype(object)
