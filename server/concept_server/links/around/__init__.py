"""A method in its workspace: what leads to it, and what it reaches."""
