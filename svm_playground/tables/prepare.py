"""Preprocessing made of plain scikit-learn parts, so that a saved model needs nothing from here."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, OneHotEncoder, StandardScaler

from svm_playground.tables.dataset import Dataset
from svm_playground.tables.limits import MAX_DENSE_COLUMNS
from svm_playground.tables.plan.plan import Role, Scaling
from svm_playground.tables.plan.profile import CJK
from svm_playground.tables.plan.roles import (
    MAX_CATEGORIES,
    MAX_DENSE_CELLS,
)

Transformer: TypeAlias = Any  # scikit-learn ships no types

MAX_WORDS = 50_000
# A Chinese or Japanese character, or a word. The last branch gives a text without either one
# empty token, because TF-IDF refuses a fold that has no tokens at all.
TOKEN = rf"(?s)[{CJK}]|[^\W{CJK}]{{2,}}|^(?!.*(?:\w\w|[{CJK}]))"


def make_preparer(dataset: Dataset, scaling: Scaling) -> Transformer:
    """An unfitted transformer from `dataset.X` to a float64 array, or to CSR if that is wide.

    Numeric features come first in the output, one column each, whatever rows it is fitted on.
    """
    X = dataset.X
    if isinstance(X, np.ndarray):
        return _scaler(scaling)
    if not isinstance(X, pd.DataFrame):
        # Centring would fill in the zeros, and unit variance would blow up the rare features.
        return _scaler(scaling) if scaling == "none" else MaxAbsScaler()

    parts: list[tuple[str, Transformer, str | list[str]]] = []
    if numbers := list(dataset.numeric):
        # The median needs a sort, which is wasted on data without gaps.
        strategy = "median" if X[numbers].isna().any(axis=None) else "mean"
        fill = SimpleImputer(strategy=strategy, keep_empty_features=True)
        parts.append(("numbers", Pipeline([("fill", fill), ("scale", _scaler(scaling))]), numbers))
    categories = _names_with_role(dataset, "category", "calendar")
    texts = _names_with_role(dataset, "text")
    n_levels = sum(min(X[name].nunique(), MAX_CATEGORIES) for name in categories)
    is_wide = n_levels > max(len(numbers), min(MAX_DENSE_COLUMNS, MAX_DENSE_CELLS / max(len(X), 1)))
    if categories:
        encoder = OneHotEncoder(
            handle_unknown="ignore", max_categories=MAX_CATEGORIES, sparse_output=is_wide
        )
        parts.append(("categories", encoder, categories))
    for number, name in enumerate(texts, start=1):
        words = TfidfVectorizer(token_pattern=TOKEN, max_features=MAX_WORDS, sublinear_tf=True)
        parts.append((f"text{number}", words, name))
    return ColumnTransformer(parts, sparse_threshold=1.0 if is_wide or texts else 0.0)


def output_names(dataset: Dataset, preparer: Transformer) -> list[str]:
    """Names for people of a fitted preparer's outputs: "Age", "Sex = male", "message: free"."""
    return [output.name for output in _outputs(dataset, preparer)]


def output_sources(dataset: Dataset, preparer: Transformer) -> list[tuple[str, str | None]]:
    """For each of a fitted preparer's outputs, its feature, and its word if that is free text."""
    return [(output.feature, output.word) for output in _outputs(dataset, preparer)]


class _Output(NamedTuple):
    name: str
    feature: str
    word: str | None = None


def _outputs(dataset: Dataset, preparer: Transformer) -> Iterator[_Output]:
    if not isinstance(preparer, ColumnTransformer):
        yield from (_Output(name, name) for name in dataset.features)
        return
    yield from (_Output(name, name) for name in dataset.numeric)
    for _, part, columns in preparer.transformers_:
        if isinstance(part, OneHotEncoder):
            for name, levels, rare in zip(
                columns, part.categories_, part.infrequent_categories_, strict=True
            ):
                pooled = set(() if rare is None else rare)
                kept = [level for level in levels if level not in pooled]
                for level in [*kept, "(other)"] if pooled else kept:
                    yield _Output(f"{name} = {level}", name)
        elif isinstance(part, TfidfVectorizer):
            for word in part.get_feature_names_out():
                yield _Output(f"{columns}: {word or '(no words)'}", columns, word)


def _scaler(scaling: Scaling) -> Transformer:
    if scaling == "minmax":
        return MinMaxScaler(feature_range=(-1, 1))
    return StandardScaler(with_mean=scaling == "standard", with_std=scaling == "standard")


def _names_with_role(dataset: Dataset, *roles: Role) -> list[str]:
    columns = dataset.plan.columns if dataset.plan else ()
    return [name for column in columns if column.role in roles for name in column.features]
