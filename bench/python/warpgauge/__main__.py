"""The worker's process: `python __main__.py LIBRARY FILE [--fork]`. The command starts it."""

import os
import sys

# The user's file takes this folder's place, as if Python had been started on it.
sys.path[0] = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

from warpgauge._worker import main  # noqa: E402

del sys.path[0]
main(*sys.argv[1:])
