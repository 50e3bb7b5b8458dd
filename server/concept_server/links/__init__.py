"""The workspace graph: resolves what code refers to, for one snapshot."""
