"""Validates outside data with Pydantic, and words its first complaint as one sentence with the cause and the cure."""

import json
import reprlib
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, overload

from pydantic import BeforeValidator, TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import ErrorDetails

from referee.errors import InputError
from referee.typed_files import hint, near_miss

T = TypeVar("T")
Schema = dict[str, Any]  # a JSON Schema, or a part of one
Location = Sequence[int | str]

_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")
_VERY_ALIKE = 0.75  # as difflib rates two words, from 0 to 1
_TYPE_WORDS = {
    "boolean": "true or false, without quotes",
    "integer": "a whole number",
    "number": "a number",
    "string": "text, in quotes",
    "array": "a list, in square brackets",
    "object": "keys with values",
    "null": "null",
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
        if value.get("format", number) != number:
            raise InputError(f"the format is not {number}: update the referee, or {cure}.")
        return {key: entry for key, entry in value.items() if key != "format"}

    return BeforeValidator(without_format)


def refusing_misspelt_keys(known: Collection[str]) -> BeforeValidator:
    """For files to which other tools add keys of their own: refuses only a near miss for a key that is absent."""

    def checked(value: object) -> object:
        if isinstance(value, dict):
            absent = [key for key in known if key not in value]
            for key in value:
                if key not in known and (near := near_miss(str(key), absent, _VERY_ALIKE)):
                    raise InputError(f"{_SHORT.repr(key)} means nothing: did you mean {near!r}?")
        return value

    return BeforeValidator(checked)


ANY_CASE = BeforeValidator(lower_case)  # as in Annotated[Literal["slap", "pick"], ANY_CASE]
KEYS_IN_ANY_CASE = BeforeValidator(lower_case_keys)  # as in Annotated[SomeModel, KEYS_IN_ANY_CASE]


@overload
def validated(kind: TypeAdapter[T] | type[T], data: object, source: str | Path | None = None) -> T: ...
@overload
def validated(kind: object, data: object, source: str | Path | None = None) -> Any: ...
def validated(kind: Any, data: object, source: str | Path | None = None) -> Any:
    """`data` as a `kind`, or an InputError such as "In SOURCE, wrap cannot be 'no': make it true or false."

    What is allowed is worded from the field's type and limits, or is its `description`, which must follow "make it".
    A validator that has a better sentence raises InputError with it.
    """
    adapter = kind if isinstance(kind, TypeAdapter) else _adapter(kind)
    try:
        return adapter.validate_python(data)
    except ValidationError as error:
        sentence = complaint(adapter, error)
    except InputError as error:
        sentence = str(error)
    raise InputError(f"In {source}, {sentence[0].lower()}{sentence[1:]}" if source else sentence)


def complaint(adapter: TypeAdapter[Any], error: ValidationError) -> str:
    """One sentence about the first thing wrong. An unknown key comes first, because it explains a missing one."""
    details = min(error.errors(), key=lambda details: details["type"] not in _UNKNOWN_KEY)
    root = adapter.json_schema(schema_generator=_AnyTypeSchema)
    if details["type"] in _UNKNOWN_KEY:
        *parents, key = details["loc"]
        _, schemas = _trail(root, parents)[-1]
        known = [name for schema in _choices(root, schemas) for name in schema.get("properties", ())]
        return f"{_SHORT.repr(key)} means nothing: {hint(str(key), known)}"
    if details["type"] in ("union_tag_invalid", "union_tag_not_found"):
        return _about_tag(details)
    trail = _trail(root, details["loc"])
    name, schemas = trail[-1]
    # A wrong part of a described field, such as one number of a pair, is told in the words for the whole.
    described = [(whole, parts[0]["description"]) for whole, parts in trail[1:] if "description" in parts[0]]
    whole, allowed = described[-1] if described else (name, _allowed(_choices(root, schemas)))
    if details["type"] == "missing":
        return f"{name} is missing: make {'it' if whole == name else whole} {allowed}."
    given = details["input"]
    if details["type"] == "value_error" and not described:
        cure = str(details["ctx"]["error"]).rstrip(".") + "."
    elif isinstance(given, str) and (near := near_miss(given, _words(_choices(root, schemas)))):
        cure = f"did you mean {near!r}?"
    else:
        cure = f"make {'it' if whole == name else whole} {allowed}."
    return f"{name or 'the content'} cannot be {_SHORT.repr(given)}: {cure}"


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


class _AnyTypeSchema(GenerateJsonSchema):
    """Lets a model hold types and defaults that JSON does not have."""

    ignored_warning_kinds = {"skipped-choice", "non-serializable-default", "skipped-discriminator"}

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> Schema:
        return {}


def _about_tag(details: ErrorDetails) -> str:
    context = details["ctx"]
    name = context["discriminator"].strip("'")
    if "tag" not in context:
        return f"{name} is missing: add it."
    known = context["expected_tags"].replace("'", "").split(", ")
    return f"{name} cannot be {_SHORT.repr(context['tag'])}: {hint(context['tag'], known)}"


def _trail(root: Schema, location: Location) -> list[tuple[str, list[Schema]]]:
    """Each step from the whole down to `location`: its name, like `piles[0]`, and the schemas that it may follow."""
    trail = [("", [root])]
    for step in location:
        name, schemas = trail[-1]
        tagged = [schema.get("discriminator", {}).get("mapping", {}).get(step) for schema in _choices(root, schemas)]
        if reference := next(filter(None, tagged), None):
            trail[-1] = (name, [{"$ref": reference}])
        elif parts := [part for schema in _choices(root, schemas) if (part := _part(schema, step)) is not None]:
            trail.append((f"{name}[{step}]" if isinstance(step, int) else f"{name}.{step}".lstrip("."), parts))
        # Any other step is Pydantic's label for a member of a union.
    return trail


def _part(schema: Schema, step: int | str) -> Schema | None:
    if isinstance(step, int):
        fixed = schema.get("prefixItems", [])
        part = fixed[step] if step < len(fixed) else schema.get("items")
    else:
        part = schema.get("properties", {}).get(step, schema.get("additionalProperties"))
    return part if isinstance(part, dict) else None


def _choices(root: Schema, schemas: list[Schema]) -> list[Schema]:
    """The schemas with references followed, and the members of unions listed after them."""
    found = []
    for schema in schemas:
        if "$ref" in schema:
            found += _choices(root, [root["$defs"][schema["$ref"].rpartition("/")[2]]])
        else:
            found += [schema, *_choices(root, schema.get("anyOf", []) + schema.get("oneOf", []))]
    return found


def _words(choices: list[Schema]) -> list[str]:
    return [word for schema in choices for word in schema.get("enum", ()) if isinstance(word, str)]


def _allowed(choices: list[Schema]) -> str:
    phrases = []
    for schema in choices:
        if "enum" in schema or "const" in schema:
            phrases += [json.dumps(value, ensure_ascii=False) for value in schema.get("enum", [schema.get("const")])]
        elif "type" in schema:
            phrases.append(_TYPE_WORDS[schema["type"]] + _limits(schema))
    return " or ".join(dict.fromkeys(phrases)) or "as docs/formats.md shows"


def _limits(schema: Schema) -> str:
    for lowest, highest, unit in (("minItems", "maxItems", "entries"), ("minLength", "maxLength", "characters")):
        if lowest in schema or highest in schema:
            fewest, most = schema.get(lowest, 0), schema.get(highest)
            count = f"{fewest} or more" if most is None else most if fewest == most else f"{fewest} to {most}"
            return f", of {count} {unit}"
    words = {"minimum": "from", "exclusiveMinimum": "above", "maximum": "up to", "exclusiveMaximum": "below"}
    return "".join(f" {word} {schema[key]:g}" for key, word in words.items() if key in schema)
