"""JSON for the browser, in which arrays of numbers travel as bytes. `message.js` reads it."""

import base64
import json
from typing import Any

import numpy as np


def encode(message: dict[str, Any]) -> bytes:
    return json.dumps(message, default=_packed, separators=(",", ":"), allow_nan=False).encode()


def _packed(value: np.ndarray | np.generic) -> Any:
    """Numbers as bytes: float32, unless that would blur them, as it does timestamps."""
    if isinstance(value, np.generic) or value.dtype.kind not in "fiu":
        return value.tolist()
    low, high = (
        extreme.reduce(value, axis=None) if value.size else 0 for extreme in (np.fmin, np.fmax)
    )
    size = max(abs(float(low)), abs(float(high)))
    kind = "f4" if 1e-30 < size < 1e7 and size < 100 * float(high - low) else "f8"
    columns = value.shape[1] if value.ndim == 2 else 0
    return {
        "$array": [kind, columns, base64.b64encode(value.astype(f"<{kind}").tobytes()).decode()]
    }
