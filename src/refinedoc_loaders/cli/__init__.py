"""The `refinedoc-loaders` command."""

import os
import sys
from collections.abc import Sequence

from refinedoc_loaders.cli.arguments import PROGRAM_NAME, UsageError, parse_arguments
from refinedoc_loaders.errors import RefinedocError

# The exit codes that a shell reports for these signals.
_SIGINT_EXIT_CODE, _SIGPIPE_EXIT_CODE = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit code: 1 if a file failed, 2 if the command line is invalid."""
    has_failed = False

    def report_error(error: Exception) -> None:
        from tqdm import tqdm

        from refinedoc_loaders.cli.error_messages import format_error

        nonlocal has_failed
        has_failed = True
        tqdm.write(f"{PROGRAM_NAME}: {format_error(error)}", sys.stderr)  # above any progress bar

    try:
        arguments = parse_arguments(argv)
        from refinedoc_loaders.cli.commands import run_command  # imported late, so that --help is fast

        run_command(arguments, report_error)
    except UsageError as error:
        report_error(error)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # otherwise the flush at exit fails too
        return _SIGPIPE_EXIT_CODE
    except (RefinedocError, ModuleNotFoundError, OSError) as error:
        report_error(error)
    except KeyboardInterrupt:
        return _SIGINT_EXIT_CODE
    return 1 if has_failed else 0
