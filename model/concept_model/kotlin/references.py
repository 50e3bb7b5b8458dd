"""Reads what the code of one Kotlin declaration calls and uses."""

from concept_model.references import Code, Header, Imports, Op, References, Step

REFERENCES = References(
    lambda head: Imports("", {}, []),
    lambda excerpt: Header(),
    lambda excerpt: Code([Step(Op.VALUE)], []),
    has_properties=True,
    has_new=False,
    has_package_access=False,
)
