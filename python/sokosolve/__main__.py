"""The sokosolve command."""

import signal
import sys

from . import _native


def _arguments() -> list[str]:
    """The command's arguments. Windows' shells leave wildcards to the program.

    Only the raw command line shows which are quoted. It starts with the interpreter's own words.
    """
    given = sys.argv[1:]
    first = len(sys.orig_argv) - len(given)
    if sys.platform == "win32" and first > 0 and sys.orig_argv[first:] == given:
        return _native.command_line()[first:]
    return given


def main() -> int:
    # The program handles Ctrl-C itself, and expects the usual effect until it does.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run(["sokosolve", *_arguments()])


if __name__ == "__main__":
    sys.exit(main())
