"""The parts of the Lessons, Kernels and Solver pages."""
