"""The computations behind the Solver, Kernels and Lessons pages."""
