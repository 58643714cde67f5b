"""Two clouds with a gap between them."""

import numpy as np
from sklearn.datasets import make_blobs

TITLE, TASK = "Separable blobs", "classification"
SIZE, NOISE, MAX_NOISE = 100, 0.6, 1.5


def generate(size: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    centres = [(-1.6, -1.2), (1.6, 1.2)]
    X, y = make_blobs(size, centers=centres, cluster_std=noise, random_state=seed)
    # Points that stray into the gap are mirrored back, so a line separates them at any noise.
    outward = np.outer(2 * y - 1, (0.8, 0.6))
    intrusion = np.maximum(0.4 - (X * outward).sum(axis=1, keepdims=True), 0)
    return X + 2 * intrusion * outward, y
