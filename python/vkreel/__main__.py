"""The `vkreel` command."""

import signal
import sys
from typing import NoReturn

from . import _native


def main() -> NoReturn:
    # Python's handler would hold Ctrl-C back until the end, and a captured program would inherit what Python ignores.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    sys.exit(_native.run_command(["vkreel", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
