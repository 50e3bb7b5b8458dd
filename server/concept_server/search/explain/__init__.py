"""Why a result matched."""
