"""Shapley values of f(x): how much each feature moves a row away from the background's mean.

A *player* is a column, or a group of columns. A set of players is worth the mean of f when they
take their values from the row and the others from each background row in turn. A player's Shapley
value is what it adds to that worth, averaged over every order in which the players can join.
"""

from svm.shapley.explanation import EstimateWarning, Explanation, contributions, explain
from svm.shapley.own_term import without_own_term

__all__ = ["EstimateWarning", "Explanation", "contributions", "explain", "without_own_term"]
