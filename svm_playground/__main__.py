"""The `svm-playground` command."""

import sys

from svm_playground.cli import run


def main() -> None:
    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
