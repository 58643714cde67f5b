"""Which rows are held out and how folds are cut, so that both are like the rows a model meets."""
