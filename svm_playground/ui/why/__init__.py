"""The panels that say why a model decides as it does, and where it should draw the line."""
