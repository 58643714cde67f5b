"""The cores and memory that this process may use, and how the memory is shared out.

Python and psutil report the whole computer's, whatever limits a container or a service sets.
"""

import math
import os
from pathlib import Path

import psutil


def cores(root: Path = Path("/")) -> int:
    own = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = [text.split() for text in _limits(root, "cpu.max")]
    old = _limits(root, "cpu/cpu.cfs_quota_us"), _limits(root, "cpu/cpu.cfs_period_us")
    pairs = [*quotas, *zip(*old, strict=False)]
    shares = [int(quota) / int(period) for quota, period in pairs if quota.isdecimal()]
    return math.ceil(min([own, *shares]))


def memory_mb(root: Path = Path("/")) -> int:
    texts = _limits(root, "memory.max") + _limits(root, "memory/memory.limit_in_bytes")
    limits = [int(text) for text in texts if text.isdecimal()]
    return int(min([psutil.virtual_memory().total, *limits])) >> 20


def _limits(root: Path, name: str) -> list[str]:
    """What that file says in this process's control group, and in each group above it."""
    membership = root / "proc/self/cgroup"
    lines = membership.read_text().splitlines() if membership.exists() else []
    own = [Path(line.removeprefix("0::/")) for line in lines if line.startswith("0::/")]
    groups = {Path(), *own, *(above for group in own for above in group.parents)}
    files = [root / "sys/fs/cgroup" / group / name for group in groups]
    return [file.read_text().strip() for file in files if file.exists()]


CORES, MEMORY_MB = cores(), memory_mb()
KERNEL_CACHES_MB = MEMORY_MB // 2
UPLOADS_MB = MEMORY_MB // 4
