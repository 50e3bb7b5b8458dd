"""Finds the source archives of a workspace's dependencies and its JDK, by reading files alone."""
