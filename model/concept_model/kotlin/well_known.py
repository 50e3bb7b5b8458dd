"""What the usual functions of Kotlin, Android and Compose give. Their sources are seldom in the index."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


WITHOUT_IT = _words(
    """apply run with lazy launch async withContext runCatching synchronized coroutineScope supervisorScope
    runBlocking remember rememberSaveable derivedStateOf"""
)
"""Their lambda has no `it`."""
GIVE_RESULT = _words(
    """let run with lazy use withContext synchronized coroutineScope supervisorScope runBlocking remember
    rememberSaveable"""
)
"""They give what their lambda gives."""
GIVE_TYPE_ARGUMENT = _words(
    """viewModel hiltViewModel koinViewModel koinInject findViewById requireViewById decodeFromString
    mockk spyk mock"""
)
"""`f<T>()` gives a `T`."""

# After `by`, these stand for the value that they hold.
HOLD_ARGUMENT = _words("mutableStateOf rememberUpdatedState observable vetoable")
HOLD_RESULT = _words("derivedStateOf")
HOLD_ELEMENT = _words("collectAsState collectAsStateWithLifecycle")
