"""The command line."""

import gc
import os
import signal
import sys


def main() -> None:
    # Importing numba and polars makes a great many objects that stay; looking them over only takes time.
    gc.set_threshold(200_000)
    from kmeans_gui.cli.exits import exit_status
    from kmeans_gui.cli.waiting import is_work_abandoned

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Tidy up, as after Ctrl+C.
    status = exit_status(sys.argv[1:])
    if is_work_abandoned():
        os._exit(status)  # A thread inside the compiler can crash an orderly exit. All output is flushed.
    gc.freeze()
    sys.exit(status)
