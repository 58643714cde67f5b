"""The parts of Compare, Sweeps and Tune."""
