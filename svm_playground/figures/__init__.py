"""Results in, plotly figures out, as plain dictionaries: validating them costs more than a fit."""
