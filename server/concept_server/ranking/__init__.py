"""From a query to ordered results: candidates, signals and the fitted ranker."""
