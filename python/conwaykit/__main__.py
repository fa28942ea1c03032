"""The `conwaykit` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line in `sys.argv` and returns its exit status."""
    # The command handles Ctrl-C itself, and Python would raise KeyboardInterrupt once it returned.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["conwaykit", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
