"""How calls are nested in a piece of Java or Kotlin, from its brackets alone."""

from dataclasses import dataclass, field
from itertools import takewhile

from concept_server.links.entry_points.values import CLOSERS, OPENERS, Token

_MAX_DEPTH = 100


@dataclass(eq=False)
class Call:
    """A call, or any other pair of brackets."""

    callee: Token
    around: "Call | None" = None
    place: int = 0
    """Among the parts of the call around it."""
    parts: list["Part"] = field(default_factory=list)
    """What its brackets hold. A trailing lambda follows, starting with its `{`."""

    @property
    def name(self) -> str:
        return self.callee.text.rpartition(".")[2]

    @property
    def first_argument(self) -> list["Part"]:
        return list(takewhile(lambda part: isinstance(part, Call) or part.text not in ",{", self.parts))

    def beside(self, start: int, end: int) -> list["Part"]:
        """The parts next to it, counted from its own place."""
        return self.around.parts[max(0, self.place + start) : self.place + end] if self.around else []


Part = Token | Call


def calls_in(code: list[Token]) -> list[Call]:
    """In the order of the text."""
    calls: list[Call] = []
    open_calls, before = [Call(Token("", 0))], ""
    for token in code:
        parts = open_calls[-1].parts
        if token.text in OPENERS:
            if len(open_calls) > _MAX_DEPTH:
                break
            last = parts[-1] if parts else None
            if token.text == "{" and before == ")" and isinstance(last, Call):
                call = last
            else:
                callee = Token("", token.offset)
                if isinstance(last, Token) and last.text[-1].isalnum():
                    callee = last
                    parts.pop()
                call = Call(callee, open_calls[-1], len(parts))
                parts.append(call)
                calls.append(call)
            call.parts += [token] * (token.text == "{")
            open_calls.append(call)
        elif token.text in CLOSERS:
            del open_calls[max(1, len(open_calls) - 1) :]
        else:
            parts.append(token)
        before = token.text
    return calls
