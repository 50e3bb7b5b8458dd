class UserError(Exception):
    """A problem that the user can fix. Its message is shown as it is, without a traceback."""


def load_failure(error: ImportError) -> str:
    """One line that says why a package cannot be imported, and what to do."""
    while isinstance(error.__cause__, ImportError):  # numpy wraps it in a page of advice
        error = error.__cause__
    reason = " ".join(str(error).split()).rstrip(".")
    # Python on Windows says this in every locale. onnxruntime needs that runtime, and does not bring it.
    lacks_runtime = "DLL load failed" in reason
    remedy = "the Microsoft Visual C++ Redistributable" if lacks_runtime else "Concept Search again"
    return f"cannot load {error.name or 'a package'} ({reason}); install {remedy}"
