"""The parts of the plots of rows that Scatter, Pairs and 3D share."""
