"""The rows of an ARFF file, as Weka reads them.

An exported script copies these functions, so each may use only `re`, scipy and the others.
"""

import re
from collections.abc import Iterator
from typing import Any

from scipy import sparse


def arff_words(line: str) -> list[str]:
    """A line's values up to any comment, with "{" and "}" among them."""
    if not re.search(r"""['"{]""", line):
        line = line.partition("%")[0]
        return [word.strip() for word in line.split(",")] if "," in line else line.split()
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    word = r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|%.*|([{}]|[^\s,%{}]+)"""
    return [
        re.sub(r"\\(.)", lambda escape: escapes.get(escape[1], escape[1]), match[match.lastindex])
        for match in re.finditer(word, line)
        if match.lastindex
    ]


def arff_rows(text: str) -> Iterator[dict[int, str]]:
    """Each row under @data, by position. A sparse row has only the values that it lists."""
    data = re.split(r"(?i)[\r\n][ \t]*@data\b", text, maxsplit=1)[1]
    for line in re.split(r"[\r\n]+", data):
        words = arff_words(line)
        if line.lstrip().startswith("{"):
            pairs = words[1 : words.index("}")]
            yield dict(zip(map(int, pairs[::2]), pairs[1::2], strict=True))
        elif words:
            is_weighted = words[-3::2] == ["{", "}"]
            yield dict(enumerate(words[:-3] if is_weighted else words))


def arff_matrix(rows: list[dict[int, str]], label: int, width: int) -> "sparse.csr_matrix[Any]":
    """Every value but the label's."""
    values = [float(value) for row in rows for j, value in row.items() if j != label]
    places = [(i, j - (j > label)) for i, row in enumerate(rows) for j in row if j != label]
    i, j = zip(*places, strict=True)
    return sparse.csr_matrix((values, (i, j)), (len(rows), width))
