"""Which method handles which requests."""
