"""The command line."""

import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> None:
    from kmeans_gui.cli.exits import exit_status

    sys.exit(exit_status(arguments))
