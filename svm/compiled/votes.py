"""The vote among pairs of classes."""

from svm.arrays import Floats
from svm.compiled.jit import compiled


@compiled
def count_votes(values: Floats, votes: Floats, total: Floats) -> None:
    """From f (machines, rows), add up each class's wins and values, both (classes, rows)."""
    machine = 0
    for first in range(len(votes)):
        for second in range(first + 1, len(votes)):
            f = values[machine]
            for side, sign in (first, -1.0), (second, 1.0):
                wins, sums = votes[side], total[side]
                for row in range(len(f)):
                    wins[row] += 1.0 if (f[row] > 0) == (sign > 0) else 0.0
                    sums[row] += sign * f[row]
            machine += 1
