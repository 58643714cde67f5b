"""Many fits at once: sweeps, grids and the verdict on two kernels."""
