"""From a query to the hundred or so declarations that may answer it."""
