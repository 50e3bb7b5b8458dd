"""The search server. docs/architecture.md says what each folder does, and what it may import."""

import concept_model  # noqa: F401 - switches telemetry off before anything can import onnxruntime
