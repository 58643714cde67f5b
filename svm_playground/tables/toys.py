"""Small generated data sets. To add one, write its function under `@_toy`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import make_blobs, make_circles, make_moons

from svm_playground.tables.plan.target import Task

Points = tuple[NDArray[np.float64], NDArray[Any]]
Generator = Callable[[int, float, int], Points]


@dataclass(frozen=True)
class Toy:
    title: str
    task: Task
    size: int
    noise: float
    max_noise: float
    generate: Generator  # (size, noise, seed) -> (X, y)


TOYS: dict[str, Toy] = {}


def _toy(
    title: str, task: Task, *, size: int, noise: float, max_noise: float
) -> Callable[[Generator], Generator]:
    def register(generate: Generator) -> Generator:
        TOYS[generate.__name__] = Toy(title, task, size, noise, max_noise, generate)
        return generate

    return register


def _blobs(
    size: int, noise: float, seed: int, centres: Sequence[tuple[float, float]], few: int = 0
) -> Points:
    """Round clouds of equal size, or two of which the second has only `few` points."""
    counts = [size - few, few] if few else size
    X, y = make_blobs(counts, centers=np.array(centres), cluster_std=noise, random_state=seed)
    return X, y


@_toy("Two moons", "classification", size=200, noise=0.15, max_noise=0.6)
def moons(size: int, noise: float, seed: int) -> Points:
    X, y = make_moons(size, noise=noise, random_state=seed)
    return X, y


@_toy("XOR", "classification", size=200, noise=0.4, max_noise=1.2)
def xor(size: int, noise: float, seed: int) -> Points:
    X, corner = _blobs(size, noise, seed, [(-1, -1), (-1, 1), (1, 1), (1, -1)])
    return X, corner % 2


@_toy("Circles", "classification", size=200, noise=0.1, max_noise=0.4)
def circles(size: int, noise: float, seed: int) -> Points:
    X, y = make_circles(size, noise=noise, factor=0.45, random_state=seed)
    return X, y


@_toy("Separable blobs", "classification", size=100, noise=0.6, max_noise=1.5)
def separable(size: int, noise: float, seed: int) -> Points:
    X, y = _blobs(size, noise, seed, [(-1.6, -1.2), (1.6, 1.2)])
    # Points that stray into the gap are mirrored back, so a line separates them at any noise.
    outward = np.outer(2 * y - 1, (0.8, 0.6))
    intrusion = np.maximum(0.4 - (X * outward).sum(axis=1, keepdims=True), 0)
    return X + 2 * intrusion * outward, y


@_toy("Overlapping blobs", "classification", size=200, noise=1.0, max_noise=2.5)
def overlapping(size: int, noise: float, seed: int) -> Points:
    return _blobs(size, noise, seed, [(-1, -0.6), (1, 0.6)])


@_toy("Imbalanced blobs", "classification", size=220, noise=1.0, max_noise=2.5)
def imbalanced(size: int, noise: float, seed: int) -> Points:
    return _blobs(size, noise, seed, [(-0.8, -0.5), (0.8, 0.5)], few=max(2, size // 11))


@_toy("Three blobs", "classification", size=180, noise=0.75, max_noise=2.0)
def three_blobs(size: int, noise: float, seed: int) -> Points:
    return _blobs(size, noise, seed, [(-1.7, -1), (1.7, -1), (0, 1.9)])


@_toy("Spirals", "classification", size=300, noise=0.04, max_noise=0.2)
def spirals(size: int, noise: float, seed: int) -> Points:
    random = np.random.RandomState(seed)
    y = np.arange(size) % 2
    radius = np.sqrt(random.uniform(0.01, 1, size))  # evenly dense along each arm
    angle = 3 * np.pi * radius + np.pi * y
    X = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    return X + noise * random.randn(size, 2), y


def _curve(
    size: int, noise: float, seed: int, f: Callable[..., NDArray[np.float64]], width: int = 1
) -> Points:
    """A function of `width` features, each uniform on [−3, 3], with Gaussian noise."""
    random = np.random.RandomState(seed)
    X = random.rand(size, width) * 6 - 3
    return X, f(*X.T) + random.randn(size) * noise


@_toy("Parabola", "regression", size=100, noise=0.5, max_noise=2.0)
def parabola(size: int, noise: float, seed: int) -> Points:
    return _curve(size, noise, seed, lambda x: 0.5 * x**2 + x + 2)


@_toy("Sine wave", "regression", size=120, noise=0.2, max_noise=1.0)
def sine(size: int, noise: float, seed: int) -> Points:
    return _curve(size, noise, seed, lambda x: np.sin(2 * x))


@_toy("Line with outliers", "regression", size=100, noise=0.25, max_noise=1.5)
def outliers(size: int, noise: float, seed: int) -> Points:
    X, y = _curve(size, noise, seed, lambda x: 0.8 * x + 1)
    # All on one side of one end, where they would tilt a least-squares line the most.
    wild = np.argsort(X[:, 0])[: size // 3 : 4]
    y[wild] += np.random.default_rng(seed).uniform(3, 6, len(wild))
    return X, y


@_toy("Hill", "regression", size=250, noise=0.15, max_noise=1.0)
def hill(size: int, noise: float, seed: int) -> Points:
    return _curve(size, noise, seed, lambda a, b: 3 * np.exp(-(a**2 + b**2) / 3), width=2)
