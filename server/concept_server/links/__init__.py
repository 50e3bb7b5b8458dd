"""The workspace graph: what a snapshot's declarations call, handle, show, read and run."""
