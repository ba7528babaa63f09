"""`python -m benchmarks [TOPIC ...] [--data FOLDER]` prints the figures as Markdown."""

import argparse
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

TOPICS = (
    "engine",
    "quality",
    "tables",
    "analysis",
    "command_line",
    "live",
    "responsiveness",
    "charts",
    "startup",
)
# Set on some machines for the sake of old OpenBLAS builds; they would slow the peers.
_BLAS_HANDICAPS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument(
        "topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(TOPICS)}; default: all"
    )
    parser.add_argument(
        "--data", type=Path, metavar="FOLDER", help="outside data sets, for the quality topic"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.topics) - set(TOPICS):
        parser.error(f"no such topic: {', '.join(sorted(unknown))}")
    for name in _BLAS_HANDICAPS:
        os.environ.pop(name, None)
    if len(arguments.topics) == 1:
        import_module(f"benchmarks.{arguments.topics[0]}").run(arguments.data)
        return 0
    # A process a topic, so that one topic's threads and memory do not weigh on the next.
    data = ["--data", str(arguments.data)] if arguments.data else []
    return max(
        subprocess.call([sys.executable, "-m", "benchmarks", topic, *data])
        for topic in arguments.topics or TOPICS
    )


if __name__ == "__main__":
    sys.exit(main())
