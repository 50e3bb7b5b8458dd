"""Workspace, index and ranking, behind the one API in `engine`."""

import concept_model  # noqa: F401 - switches telemetry off before anything can import onnxruntime
