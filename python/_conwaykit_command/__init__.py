"""The `conwaykit` command. It stands outside the package, whose import takes far longer than a short run."""

import importlib.util
import signal
import sys


def main() -> int:
    """Runs the command line in `sys.argv` and returns its exit status."""
    # An empty package lets its native module be imported alone.
    if spec := importlib.util.find_spec("conwaykit"):
        sys.modules.setdefault("conwaykit", importlib.util.module_from_spec(spec))
    from conwaykit import _native

    # The command handles Ctrl-C itself, and Python would raise KeyboardInterrupt once it returned.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["conwaykit", *sys.argv[1:]])
