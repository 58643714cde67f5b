"""What leaves the app: the fitted model, its rows and a script."""
