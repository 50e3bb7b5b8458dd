"""What is on the disk: source files, archives, and whether they have changed."""
