"""What is stored about source code: segments of declarations, their keywords and vectors, and the cache."""
