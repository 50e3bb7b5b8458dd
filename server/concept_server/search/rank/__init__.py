"""Scores candidates: their signals, and the fitted rankers."""
