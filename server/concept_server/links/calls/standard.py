"""The little that is known about the standard libraries, whose sources are seldom in the index."""

from concept_model.references import ARRAY, FUNCTION
from concept_server.links.calls.types import UNKNOWN_TYPE, Type, generic


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BOXES = {"Integer": "int", "Character": "char"} | {
    name: name.lower() for name in ("Byte", "Short", "Long", "Float", "Double", "Boolean")
}
ROOTS = _words("Object Any")
OBJECT_METHODS = _words("equals wait")
"""Those that take arguments."""
VALUE_SUPERTYPES = _words("Comparable Serializable CharSequence Number")
_SEQUENCES = (
    *(
        "List",
        "Set",
        "Collection",
        "Iterable",
        "Iterator",
        "Queue",
        "Deque",
        "Stack",
        "Vector",
        "Enumeration",
    ),
    *("Stream", "Optional", "Sequence", "Array", "Flow", "Page", ARRAY),
)
_HOLDERS = ("Supplier", "Provider", "Reference", "ThreadLocal", "Future", "Callable", "Lazy", "LiveData")
_MAPS = ("Map", "Hashtable")
_CALLBACKS = ("Consumer", "Function", "Predicate")
_GIVE_ELEMENT = _words(
    """get next previous nextElement remove poll peek pop take element getFirst getLast removeFirst removeLast
    pollFirst pollLast peekFirst peekLast first last elementAt orElse orElseGet orElseThrow call join
    firstOrNull lastOrNull single singleOrNull find getOrNull getOrElse getOrDefault getValue value put
    computeIfAbsent putIfAbsent getOrPut maxByOrNull minByOrNull"""
)
_KEEP_ELEMENTS = _words(
    """iterator listIterator descendingIterator stream parallelStream subList filter sorted distinct limit
    skip findFirst findAny toList toSet toMutableList toMutableSet asSequence filterNot filterNotNull sortedBy
    sortedByDescending sortedWith distinctBy reversed drop onEach orEmpty values elements clone"""
)
_VISIT_ELEMENTS = _KEEP_ELEMENTS | _words(
    """forEach map flatMap mapNotNull mapToInt mapToLong anyMatch allMatch noneMatch removeIf ifPresent peek
    any all none count find first firstOrNull last lastOrNull groupBy associate associateBy associateWith
    partition sumOf maxByOrNull minByOrNull indexOfFirst joinToString collect collectLatest"""
)
_MAKE_LIST = _words("listOf mutableListOf setOf mutableSetOf arrayOf listOfNotNull")
_GIVE_ARGUMENT = _words("requireNonNull checkNotNull requireNotNull")
_RESULTS = {
    name: result
    for result, names in {
        "String": "toString substring trim toLowerCase toUpperCase getMessage getName getSimpleName",
        "int": "size hashCode indexOf lastIndexOf ordinal compareTo intValue parseInt",
        "long": "longValue parseLong currentTimeMillis nanoTime",
        "boolean": "equals isEmpty contains containsKey startsWith endsWith equalsIgnoreCase hasNext",
        "char": "charAt",
        "Path": "toPath",
        "File": "toFile",
        "Class": "getClass",
    }.items()
    for name in names.split()
}
_STRING_RESULTS = dict.fromkeys(("format", "valueOf", "replace", "replaceAll", "join"), "String") | {
    "length": "int"
}


def _is_map(type: Type) -> bool:
    return len(type.arguments) == 2 and type.name.endswith(_MAPS)


def element_of(type: Type) -> Type:
    """Of a collection, or the values of a map."""
    if _is_map(type) or (len(type.arguments) == 1 and type.name.endswith(_SEQUENCES)):
        return type.argument(-1)
    return UNKNOWN_TYPE


def looped(type: Type) -> Type:
    return generic("Entry", None, *type.arguments) if _is_map(type) else element_of(type)


def result_of(receiver: Type, name: str, first_argument: Type) -> Type:
    """Of a call or a property that is not in the index."""
    if name in ("apply", "also", "takeIf", "takeUnless") and first_argument.name == FUNCTION:
        return receiver
    if name in _GIVE_ARGUMENT:
        return first_argument
    if name in _MAKE_LIST:
        return generic("List", None, first_argument)
    if receiver.name == ARRAY and name == "length":
        return Type("int")
    if receiver.name == "Entry" and name in ("getKey", "key", "getValue", "value"):
        return receiver.argument(0 if name in ("getKey", "key") else 1)
    if _is_map(receiver) and name in ("keySet", "keys", "entrySet", "entries"):
        return generic("Set", None, receiver.argument(0) if name.startswith("key") else looped(receiver))
    if (element := element_of(receiver)).name and name in _KEEP_ELEMENTS:
        return receiver if name == "clone" else generic("Collection", None, element)
    if name in _GIVE_ELEMENT and (element.name or receiver.name.endswith(_HOLDERS)):
        return receiver.argument(-1)
    if receiver.name == "String" and name in _STRING_RESULTS:
        return Type(_STRING_RESULTS[name])
    return Type(_RESULTS.get(name, ""))


def given_by(receiver: Type, name: str, first_argument: Type, place: int) -> Type:
    """What a call that is not in the index gives to its lambda. Place -1 is the lambda's receiver."""
    if place < 0:
        return first_argument if name == "with" else receiver if name in ("apply", "run") else UNKNOWN_TYPE
    if name in ("let", "also", "takeIf", "takeUnless", "use"):
        return receiver
    if name in ("forEachIndexed", "mapIndexed"):
        return looped(receiver) if place else Type("int")
    if _is_map(receiver):
        return receiver.argument(place) if name == "forEach" else UNKNOWN_TYPE
    return element_of(receiver) if name in _VISIT_ELEMENTS or name == "sort" else UNKNOWN_TYPE


def parameter_of(callback: Type, place: int) -> Type:
    """Of a function type or a standard functional interface."""
    if callback.name == FUNCTION:
        return callback.argument(place + 1) if place + 2 < len(callback.arguments) else UNKNOWN_TYPE
    if place >= 0 and callback.name.endswith(("Comparator", "Operator")):
        return callback.argument(0)
    return callback.argument(place) if place >= 0 and callback.name.endswith(_CALLBACKS) else UNKNOWN_TYPE
