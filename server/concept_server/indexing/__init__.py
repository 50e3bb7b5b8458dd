"""Turns files into segments and vectors, as jobs that a scheduler runs."""
