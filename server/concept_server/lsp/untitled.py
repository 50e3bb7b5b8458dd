"""An editor's new document has no file yet. It is searched as if it were a new file of the workspace."""

from pathlib import Path
from urllib.parse import quote

from pygls.workspace import TextDocument

from concept_model.languages import LANGUAGES

_SUFFIXES = {name.lower(): language.suffixes[0] for name, language in LANGUAGES.items()}


def stand_in_for(document: TextDocument, root: Path) -> Path | None:
    """A path that is never written."""
    if document.uri.startswith("untitled:") and (suffix := _SUFFIXES.get(document.language_id or "")):
        return root / (quote(document.uri, safe="")[-200:] + suffix)
    return None
