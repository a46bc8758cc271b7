"""The `landbridge` command: the same code as the Rust binary."""

import signal
import sys

from . import _native


def main() -> None:
    # Python's own handler would run only after the command had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_command(sys.argv))


if __name__ == "__main__":
    main()
