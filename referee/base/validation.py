"""Validates outside data with Pydantic, and words its first complaint as one sentence with the cause and the cure."""

import re
import reprlib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, overload

from pydantic import BeforeValidator, TypeAdapter, ValidationError, ValidatorFunctionWrapHandler, WrapValidator
from pydantic_core import PydanticCustomError

from referee.base.errors import InputError
from referee.base.typed_files import near_miss

T = TypeVar("T")
_VERY_ALIKE = 0.75  # as difflib rates two words, from 0 to 1
# Where Pydantic's own words are a programmer's.
_CURES = {
    **dict.fromkeys(("bool_type", "bool_parsing"), "be true or false, without quotes"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), "be a number"),
    **dict.fromkeys(("list_type", "tuple_type"), "be a list, in square brackets"),
    **dict.fromkeys(("dict_type", "model_type", "dataclass_exact_type"), "be keys with values"),
}
_SHORT = reprlib.Repr()  # keeps a huge or deeply nested value out of the sentence
_SHORT.maxlevel, _SHORT.maxstring, _SHORT.maxlist = 2, 60, 4


def lower_case(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def lower_case_keys(value: object) -> object:
    """A mapping with `Race-Window` spelt `race_window`. Anything else is left for Pydantic to refuse."""
    if not isinstance(value, dict):
        return value
    return {str(key).strip().lower().replace("-", "_"): entry for key, entry in value.items()}


def of_format(number: int, cure: str) -> BeforeValidator:
    """Takes the optional key `format` out of a mapping, and refuses another format before any of its keys."""

    def without_format(value: object) -> object:
        if not isinstance(value, dict):
            return value
        given = str(value.get("format", number)).strip().removesuffix(".0")
        if not given.isdecimal():
            raise InputError(f"format cannot be {_SHORT.repr(value['format'])}: make it {number}.")
        if given != str(number):
            raise InputError(f"the format is not {number}: update the referee, or {cure}.")
        return {key: entry for key, entry in value.items() if key != "format"}

    return BeforeValidator(without_format)


def refusing_misspelt_keys(known: Collection[str]) -> BeforeValidator:
    """Refuses a near miss for a key that is absent. Other keys pass, since other tools add their own to some files."""

    def checked(value: object) -> object:
        if isinstance(value, dict):
            absent = [key for key in known if key not in value]
            for key in value:
                if key not in known and (near := near_miss(str(key), absent, _VERY_ALIKE)):
                    raise InputError(f"{_SHORT.repr(key)} means nothing: did you mean {near!r}?")
        return value

    return BeforeValidator(checked)


def described_as(words: str) -> WrapValidator:
    """Whatever is wrong inside a field, the cure is to make it what these words say."""

    def checked(value: object, validate: ValidatorFunctionWrapHandler) -> object:
        try:
            return validate(value)
        except ValidationError as error:
            context = {"words": words, "wrong_part": error.errors()[0]["input"]}
            raise PydanticCustomError("described", "be {words}", context) from None

    return WrapValidator(checked)


ANY_CASE = BeforeValidator(lower_case)  # as in Annotated[Literal["slap", "pick"], ANY_CASE]
KEYS_IN_ANY_CASE = BeforeValidator(lower_case_keys)  # as in Annotated[SomeModel, KEYS_IN_ANY_CASE]


@overload
def validated(kind: TypeAdapter[T] | type[T], data: object, source: str | Path | None = None) -> T: ...
@overload
def validated(kind: object, data: object, source: str | Path | None = None) -> Any: ...
def validated(kind: Any, data: object, source: str | Path | None = None) -> Any:
    """`data` as a `kind`, or an InputError such as "In SOURCE, wrap cannot be 'no': make it true or false."

    A validator that has a better sentence raises InputError with it.
    """
    adapter = kind if isinstance(kind, TypeAdapter) else _adapter(kind)
    try:
        return adapter.validate_python(data)
    except ValidationError as error:
        sentence = _complaint(error)
    except InputError as error:
        sentence = str(error)
    raise InputError(f"In {source}, {sentence[0].lower()}{sentence[1:]}" if source else sentence)


def _complaint(error: ValidationError) -> str:
    """About the first thing wrong. An unknown key comes first, because it explains a missing one."""
    details = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
    name = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in details["loc"]).lstrip(".")
    if details["type"] == "extra_forbidden":
        return f"{name!r} means nothing: leave it out, or check its spelling."
    if details["type"] == "missing":
        return f"{name} is missing: add it."
    context = details.get("ctx", {})
    given = context.get("wrong_part", details["input"])
    if near := near_miss(str(given), re.findall(r"'(\w+)'", context.get("expected", ""))):
        return f"{name} cannot be {_SHORT.repr(given)}: did you mean {near!r}?"
    cure = _CURES.get(details["type"]) or re.sub(r"^(Value error, |\w+ should )", "", details["msg"])
    cure = re.sub("^be ", "make it ", re.sub("^have ", "give it ", cure))
    return f"{name or 'the content'} cannot be {_SHORT.repr(given)}: {cure.rstrip('.')}."


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
