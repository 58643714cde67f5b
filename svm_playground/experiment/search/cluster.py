"""Running a search on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import joblib

CONNECT_SECONDS = 10


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Send joblib's tasks to the Dask scheduler at `address`, if there is one."""
    if not address:
        yield
        return
    try:
        import distributed
    except ImportError:
        raise ValueError(
            'A scheduler needs Dask. Install it with: pip install "dask[distributed]"'
        ) from None
    try:
        client: Any = cast(Any, distributed).Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as problem:
        raise ValueError(
            f"No Dask scheduler answers at {address} ({problem}). Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from None
    with client:
        if not client.nthreads():
            raise ValueError(
                f"The scheduler at {address} has no workers. Start some: `dask worker {address}`."
            )
        with joblib.parallel_config("dask"):
            yield
