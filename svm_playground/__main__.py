"""The `svm-playground` command."""

import sys
from pathlib import Path

HERE = Path(__file__).parent
# Installed, app.py, pages/ and datasets/ live in root/; in a checkout they are next door.
ROOT = HERE / "root" if (HERE / "root").is_dir() else HERE.parent


def main() -> None:
    sys.path.insert(0, str(ROOT))  # ahead of any other package called `datasets`
    from svm_playground.cli import run

    sys.exit(run(sys.argv[1:], ROOT))


if __name__ == "__main__":
    main()
