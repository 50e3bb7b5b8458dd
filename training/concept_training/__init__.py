"""Data, the joint model, fitting, evaluation and export."""
