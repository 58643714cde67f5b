"""A queue for a few places, served in order of arrival."""

import math
import threading
import time
from collections.abc import Callable

CHECK_SECONDS = 0.1


class Places:
    """A holder stops counting after `lease` seconds, so that one that is stuck holds nobody up."""

    def __init__(self, size: int, lease: float = math.inf) -> None:
        self.size, self.lease = size, lease
        self._taken: dict[object, float] = {}  # when, by holder
        self._queue: list[object] = []
        self._changed = threading.Condition()

    def take(self, holder: object, waiting: Callable[[int], None]) -> None:
        """Wait for a place. `waiting` is told often how many are ahead, and may raise to leave."""
        with self._changed:
            if holder in self._taken:
                return
            self._queue.append(holder)
            try:
                while (ahead := self._queue.index(holder) + self._in_use()) >= self.size:
                    waiting(ahead)
                    self._changed.wait(CHECK_SECONDS)
                self._taken[holder] = time.monotonic()
            finally:
                self._queue.remove(holder)

    def give_up(self, holder: object) -> None:
        with self._changed:
            self._taken.pop(holder, None)
            self._changed.notify_all()

    def _in_use(self) -> int:
        now = time.monotonic()
        return sum(now - since < self.lease for since in self._taken.values())
