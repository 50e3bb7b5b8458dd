"""Code that does the same job as some other code."""
