"""What searching and training must agree on: declarations, concept graphs and the model bundle."""

import os

# onnxruntime reports to Microsoft from the moment it is imported, unless this is set first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
