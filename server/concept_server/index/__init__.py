"""What is stored about a workspace: segments of declarations, their keywords and their vectors."""
