"""Remove the spaces that pad cells, which the fast parser would take for delimiters or text."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svm_playground.tables.read.cells import in_threads

SPACE = ord(" ")


def collapse_spaces(text: bytes, quote: str | None) -> bytes:
    """Leave one space between the cells of aligned text, and none at the ends of its lines."""

    def collapse(piece: bytes) -> bytes:
        codes = np.frombuffer(piece.replace(b"\t", b" "), np.uint8)
        spare = _bare_spaces(codes, quote)
        spare[:-1] &= codes[1:] <= SPACE  # before another space or a line end
        codes = codes[~spare] if spare.any() else codes
        spare = codes == SPACE
        spare[1:] &= codes[:-1] < SPACE  # after a line end
        return (codes[~spare] if spare.any() else codes).tobytes()

    return b"".join(in_threads(collapse, list(pieces(text)), len(text)))


def unpad_quotes(text: bytes, delimiter: str, quote: str) -> bytes:
    """Remove the spaces before quoted cells, because a quote counts only at a cell's start."""
    padded = rf"(^|[\x{ord(delimiter):02x}\r\n]) *({quote}(?:[^{quote}]|{quote}{quote})*{quote})"
    return bytes(
        pc.replace_substring_regex(pa.scalar(text, pa.large_binary()), padded, r"\1\2").as_py()
    )


def pieces(text: bytes, size: int = 2**18) -> Iterator[bytes]:
    """Runs of whole lines that fit in the processor's cache."""
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + size) + 1 or len(text)
        yield text[start:end]
        start = end


def _bare_spaces(codes: NDArray[np.uint8], quote: str | None) -> NDArray[np.bool_]:
    """Which bytes are spaces outside quotes."""
    spaces: NDArray[np.bool_] = codes == SPACE
    if quote and (quotes := codes == ord(quote)).any():
        spaces &= ~np.logical_xor.accumulate(quotes)
    return spaces
