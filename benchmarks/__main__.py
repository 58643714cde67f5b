"""Run benchmarks by name. Every module here with a `main() -> bool` is one.

`main` prints its table and returns whether its targets were met.
"""

import argparse
import importlib
import re
import sys
from pathlib import Path

from benchmarks.measure import hardware


def main() -> int:
    known = sorted(
        path.stem
        for path in Path(__file__).parent.glob("[a-z]*.py")
        if re.search(r"^def main\(\) -> bool", path.read_text(encoding="utf-8"), re.MULTILINE)
    )
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(known)}; default: all")
    names = parser.parse_args().names or known
    if unknown := set(names) - set(known):
        parser.error(f"no benchmark {', '.join(unknown)}; choose from {', '.join(known)}")
    print(hardware())
    missed = []
    for name in names:
        print(f"\n## {name}\n", flush=True)
        if not importlib.import_module(f"benchmarks.{name}").main():
            missed.append(name)
    print(f"\nTargets missed in: {', '.join(missed)}" if missed else "\nEvery target was met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
