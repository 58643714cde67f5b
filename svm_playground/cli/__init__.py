"""The `svm-playground` command. Each subcommand is imported only when it is run."""

import importlib
import os
import sys
from collections.abc import Sequence

from svm_playground.cli import console, options


def run(arguments: Sequence[str]) -> int:
    """Carry out a command and return its exit status."""
    console.set_up()
    try:
        given = options.parser().parse_args(arguments)
        importlib.import_module(f"{__name__}.{given.command or 'serve'}").run(given)
        sys.stdout.flush()
    except options.UsageError as error:
        return console.fail(str(error), status=2)
    except BrokenPipeError:
        # The reader has seen enough. Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError) as error:
        # Messages are shared with the pages, so they name no options. A DataError's remedies do.
        flags = [f"--{remedy.name.lower()}" for remedy in getattr(error, "remedies", ())]
        return console.fail(f"{error} (See {' and '.join(flags)}.)" if flags else str(error))
    except MemoryError:
        return console.fail("This needs more memory than there is. Use fewer rows or features.")
    except KeyboardInterrupt:
        return console.fail("Stopped.", status=130)
    return 0
