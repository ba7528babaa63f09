from kmeans_gui.cli import main

main()
