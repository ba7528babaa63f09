"""`python -m kmeans_gui [FILE]` opens the window."""

import sys

from kmeans_gui.ui.app import main

sys.exit(main())
