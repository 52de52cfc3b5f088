"""`--help` for people who do not program: with examples, and without Python's types."""

from collections.abc import Iterable
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

EXAMPLES = {
    "referee": ("demo", "play", "review IMG_0412.MOV", "play --help"),
    "demo": ("demo", "demo --no-page"),
    "play": (
        "play",
        "play --phone",
        "play --players Ann Bo --coach --hints Bo",
        'play --players Ann "Bo Ellis" --rules pairs',
        "play --camera 1 --record",
    ),
    "launcher": ("launcher",),
    "review": ("review IMG_0412.MOV", "review game.mp4 --players Ann Bo --from 1:30 --clips"),
    "report": ("report game-review", "report game-review --video game.mp4 --clips"),
    "explain": ("explain game-review 29",),
    "correct": ("correct game-review 29 --overrule", "correct game-review 31 --card QH"),
    "rules": ("rules pairs", "rules --write ours.toml"),
    "calibrate": ("calibrate table.jpg", "calibrate --camera 1 --out kitchen.json"),
    "doctor": ("doctor", "doctor --camera 1"),
    "detect": ("detect table.jpg", "detect one.jpg two.jpg --draw marked"),
    "eval": ("eval labelled-photos --min-recall 0.95", "eval game-review --max-false-fouls 0"),
    "export-case": ("export-case game-review --out our-game.npz",),
    "learn-deck": ("learn-deck holiday red.jpg black.jpg", "learn-deck holiday --camera 0"),
    "voices": ("voices",),
}


class Group(TyperGroup):
    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        _write_examples(formatter, EXAMPLES["referee"])


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [param for param in self.params if isinstance(param, TyperArgument)]
        return ["[OPTIONS]", *(_argument(a) if a.required else f"[{_argument(a)}]" for a in arguments)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        params = self.get_params(ctx)
        arguments = [(_argument(param), _help(param)) for param in params if isinstance(param, TyperArgument)]
        options = [(_option(param), _help(param)) for param in params if isinstance(param, TyperOption)]
        for heading, rows in (("Arguments", arguments), ("Options", options)):
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        _write_examples(formatter, EXAMPLES.get(self.name or "", ()))


def _argument(argument: TyperArgument) -> str:
    name = argument.metavar or str(argument.name).upper()
    return name.removesuffix("...").removesuffix("S") + "..." if argument.nargs == -1 else name


def _option(option: TyperOption) -> str:
    names = ", ".join([*option.opts, *option.secondary_opts])
    return names if option.is_flag else f"{names} {option.metavar}"


def _help(param: TyperArgument | TyperOption) -> str:
    return f"{param.help} By default, {param.default}." if param.default else param.help or ""


def _write_examples(formatter: Any, examples: Iterable[str]) -> None:
    with formatter.section("Examples"):
        for example in examples:
            formatter.write(f"  referee {example}\n")
