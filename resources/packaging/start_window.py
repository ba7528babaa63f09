import sys

from kmeans_gui.ui.app import main

sys.exit(main())
