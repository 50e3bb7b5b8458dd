"""Data, the joint model, fitting, evaluation and export."""

import os

import concept_model  # noqa: F401 - switches telemetry off before optimum can import onnxruntime

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
