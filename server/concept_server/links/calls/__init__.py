"""Resolves calls, uses and overrides by declared types, with no build."""
