"""Formulas in `t` and `T`. They are parsed into arithmetic, and never run as Python."""

import math
import operator
import re
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from lrlab.errors import InputError, unknown_name
from lrlab.standalone.arithmetic import anywhere, divide, mod, raised, whole

LONGEST = 4096
Operation = Callable[..., float]


def _extreme(choose: Callable[[Any], float]) -> Operation:
    return lambda *values: math.nan if any(map(math.isnan, values)) else choose(values)


_PLAIN = ("sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "tanh")
_OF_ONE: dict[str, Operation] = {name: partial(anywhere, getattr(math, name)) for name in _PLAIN}
_OF_ONE |= {rounding.__name__: partial(whole, rounding) for rounding in (math.floor, math.ceil, round)}
_OF_ONE |= {"ln": _OF_ONE["log"], "abs": abs}

# With how many values each takes; 0 for any number.
_FUNCTIONS: dict[str, tuple[Operation, int]] = {name: (one, 1) for name, one in _OF_ONE.items()} | {
    "min": (_extreme(min), 0),
    "max": (_extreme(max), 0),
    "pow": (raised, 2),
    "mod": (mod, 2),
}
# With how tightly each binds.
_POWER = 6
_OPERATORS: dict[str, tuple[Operation, int]] = {
    "||": (lambda a, b: a != 0 or b != 0, 1),
    "&&": (lambda a, b: a != 0 and b != 0, 2),
    "<": (operator.lt, 3),
    "<=": (operator.le, 3),
    ">": (operator.gt, 3),
    ">=": (operator.ge, 3),
    "==": (operator.eq, 3),
    "!=": (operator.ne, 3),
    "+": (operator.add, 4),
    "-": (operator.sub, 4),
    "*": (operator.mul, 5),
    "/": (divide, 5),
    "^": (raised, _POWER),
    "**": (raised, _POWER),
}
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = re.compile(_NUMBER + r"|\w+|\*\*|&&|\|\||[<>=!]=|\S")


class Formula:
    def __init__(self, text: str) -> None:
        if not text.strip() or len(text) > LONGEST:
            raise InputError("", f"expected a formula of 1 to {LONGEST} characters, got {len(text.strip())}")
        self._text = text
        self._tokens = [("", len(text)), *reversed([(one[0], one.start()) for one in _TOKEN.finditer(text)])]
        # In postfix order: numbers, variables' names, and operations with how many values they take.
        self._program: list[float | str | tuple[Operation, int]] = []
        try:
            self._choice()
        except RecursionError:
            raise InputError("", "the formula is nested too deeply") from None
        self._expect("")

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (self._text,)

    def __call__(self, step: int, total: int) -> float:
        stack: list[float] = []
        for item in self._program:
            if isinstance(item, tuple):
                operation, count = item
                stack[-count:] = [float(operation(*stack[-count:]))]
            else:
                stack.append(item if isinstance(item, float) else float(step if item == "t" else total))
        return stack[0]

    def _refuse(self) -> NoReturn:
        token, place = self._tokens[-1]
        problem = f'did not expect "{token}" at character {place + 1}' if token else "the formula ends early"
        raise InputError("", problem)

    def _takes(self, token: str) -> bool:
        return self._tokens[-1][0] == token and bool(self._tokens.pop())

    def _expect(self, token: str) -> None:
        if not self._takes(token):
            self._refuse()

    def _choice(self) -> None:
        self._binary(1)
        if self._takes("?"):
            self._choice()
            self._expect(":")
            self._choice()
            self._program.append((lambda holds, a, b: a if holds != 0 else b, 3))

    def _binary(self, loosest: int) -> None:
        self._operand()
        ordered = False
        while (symbol := self._tokens[-1][0]) in _OPERATORS and _OPERATORS[symbol][1] >= loosest:
            if ordered and symbol[0] in "<>":
                raise InputError("", "comparisons do not chain; write 2 < t < 4 as 2 < t && t < 4")
            ordered = symbol[0] in "<>"
            operation, binding = _OPERATORS[self._tokens.pop()[0]]
            self._binary(min(binding + 1, _POWER))
            self._program.append((operation, 2))

    def _operand(self) -> None:
        token = self._tokens[-1][0]
        if self._takes("-"):
            self._binary(_POWER)
            self._program.append((operator.neg, 1))
        elif self._takes("+"):
            self._operand()
        elif self._takes("("):
            self._choice()
            self._expect(")")
        elif token in _FUNCTIONS:
            self._call(self._tokens.pop()[0])
        elif token in ("t", "T", "pi") or re.fullmatch(_NUMBER, token):
            self._tokens.pop()
            self._program.append(token if token in ("t", "T") else math.pi if token == "pi" else float(token))
        elif token.isidentifier():
            raise InputError("", unknown_name("name", token, ("t", "T", "pi", *_FUNCTIONS)))
        else:
            self._refuse()

    def _call(self, name: str) -> None:
        (operation, wanted), count = _FUNCTIONS[name], 0
        self._expect("(")
        while count == 0 or self._takes(","):
            self._choice()
            count += 1
        self._expect(")")
        if wanted and count != wanted:
            raise InputError("", f"{name} has too {'few' if count < wanted else 'many'} values")
        self._program.append((operation, count))
