"""Two arms that wind around each other."""

import numpy as np

TITLE, TASK = "Spirals", "classification"
SIZE, NOISE, MAX_NOISE = 300, 0.04, 0.2


def generate(size: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.RandomState(seed)
    y = np.arange(size) % 2
    radius = np.sqrt(random.uniform(0.01, 1, size))  # evenly dense along each arm
    angle = 3 * np.pi * radius + np.pi * y
    X = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    return X + noise * random.randn(size, 2), y
