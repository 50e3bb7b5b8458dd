"""Soft keywords that are also everyday names, such as `data`, `value` and `open`, are not among these."""

_OWN = """as break by catch class companion const constructor continue crossinline do else false finally for
    fun if import in infix inline interface internal is it lateinit noinline null object override package
    private protected public reified return sealed super suspend tailrec this throw true try typealias val
    var vararg when while"""
_PRIMITIVE_IN_JAVA = "Boolean Byte Char Double Float Int Long Short Unit"
# The models were trained on Java, and so have never seen these in code.
_JAVAS = """abstract assert boolean byte case char default double enum extends final float goto implements
    instanceof int long native new short static strictfp switch throws transient void volatile"""

KEYWORDS = frozenset(f"{_OWN} {_PRIMITIVE_IN_JAVA} {_JAVAS}".split())
