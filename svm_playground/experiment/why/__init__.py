"""Why a model says what it says, in the user's own columns: Shapley values of f(x)."""
