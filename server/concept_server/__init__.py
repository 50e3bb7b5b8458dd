"""Workspace, index and ranking, behind the one API in `engine`."""
