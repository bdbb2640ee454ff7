"""Values that are calculated from others. A formula is parsed and turned into SQL, and never run as Python."""

import ast
from typing import Annotated, Self

from pydantic import Field, model_validator

from nlp_pheno.definitions.base import Definition
from nlp_pheno.sql import identifier

_OF_PATIENT = {
    "age": "age::DOUBLE",
    "female": "(sex = 'female')::DOUBLE",
    "male": "(sex = 'male')::DOUBLE",
    "unknown": "NULL::DOUBLE",
}
_OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_COMPARISONS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_FUNCTIONS = ("abs", "sqrt", "exp", "ln", "log10")
_ALLOWED = f"numbers, names, + - * / ^, min, max, {', '.join(_FUNCTIONS)}, and `A if TEST else B`"
_DEEPEST = 40


class Derived(Definition):
    """How a measurement is calculated on a day when it is not reported."""

    formula: str = Field(max_length=1000)
    """Arithmetic on the lexicon's measurements, each in its own unit, and on `age`, `female` and `male`."""
    days_before: dict[str, Annotated[int, Field(ge=0, le=100_000, strict=True)]] = Field(default={})
    """For a measurement in the formula, how old its newest value may be. Left out, it must be of the same day."""

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        self.sql()
        if not self.inputs:
            raise ValueError("the formula names no measurement")
        for name in self.days_before.keys() - set(self.inputs):
            raise ValueError(f"days_before has `{name}`, which is no measurement in the formula")
        return self

    @property
    def text(self) -> str:
        return " ".join(self.formula.split())

    @property
    def names(self) -> list[str]:
        """The names of its quantities, as they first appear."""
        nodes = list(ast.walk(self._tree()))
        called = [node.func for node in nodes if isinstance(node, ast.Call)]
        found = sorted(
            (node.col_offset, node.id) for node in nodes if isinstance(node, ast.Name) and node not in called
        )
        return list(dict.fromkeys(name for _, name in found))

    @property
    def inputs(self) -> list[str]:
        """The measurements that it is calculated from."""
        return [name for name in self.names if name not in _OF_PATIENT]

    def sql(self) -> str:
        """On `age`, `sex` and an `input_column` for each input. Null where it is undefined."""
        return f"try({_sql(self._tree(), 0)})"

    def _tree(self) -> ast.expr:
        try:
            return ast.parse(self.text.replace("^", "**"), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise ValueError(f"the formula cannot be read; check its brackets, and use only {_ALLOWED}") from None


def input_column(name: str) -> str:
    """The column from which a formula reads a measurement."""
    return identifier(f"input {name}")


def _sql(node: ast.expr, depth: int) -> str:
    def inner(part: ast.expr) -> str:
        return _sql(part, depth + 1)

    if depth > _DEEPEST:
        raise ValueError(f"the formula is more than {_DEEPEST} operations deep")
    match node:
        case ast.Constant(int() | float() as number) if abs(number) < 1e100:
            return f"{float(number)!r}::DOUBLE"
        case ast.Name(name):
            return _OF_PATIENT.get(name) or input_column(name)
        case ast.UnaryOp(ast.USub(), operand):
            return f"(- {inner(operand)})"
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return f"({inner(left)} {_OPERATORS[type(operator)]} {inner(right)})"
        case ast.Call(ast.Name(name), [operand], []) if name in _FUNCTIONS:
            return f"{name}({inner(operand)})"
        case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as operands, []):
            # SQL's own least and greatest pass over an unknown.
            order = "ASC" if name == "min" else "DESC"
            return f"list_sort([{', '.join(map(inner, operands))}], '{order}', 'NULLS FIRST')[1]"
        case ast.IfExp(test, then, otherwise) if not any(isinstance(each, ast.IfExp) for each in ast.walk(test)):
            return f"CASE {_test(test, depth + 1)} WHEN true THEN {inner(then)} WHEN false THEN {inner(otherwise)} END"
    raise ValueError(f"the formula cannot have `{ast.unparse(node)}`; use only {_ALLOWED}")


def _test(node: ast.expr, depth: int) -> str:
    match node:
        case ast.Name("female" | "male" as sex):
            return f"(sex = '{sex}')"
        case ast.Compare(left, [operator], [right]) if type(operator) in _COMPARISONS:
            return f"({_sql(left, depth)} {_COMPARISONS[type(operator)]} {_sql(right, depth)})"
    raise ValueError(f"the formula cannot test `{ast.unparse(node)}`; use female, male or one of < <= > >=")
