"""The examples at the end of each command's `--help`."""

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
    "rehearse": ("rehearse", "rehearse --phone --out our-table.npz"),
    "launcher": ("launcher",),
    "review": ("review IMG_0412.MOV", "review game.mp4 --players Ann Bo --from 1:30 --clips"),
    "report": ("report game-review", "report game-review --video game.mp4 --clips"),
    "open": ("open game-review",),
    "explain": ("explain game-review 29",),
    "correct": (
        "correct game-review 29 --overrule",
        "correct game-review 31 --card QH",
        "correct game-review --swap",
        "correct --rename An Ann",
    ),
    "rules": ("rules pairs", "rules --write ours.toml"),
    "calibrate": ("calibrate table.jpg", "calibrate --camera 1 --out kitchen.json"),
    "doctor": ("doctor", "doctor --camera 1"),
    "detect": ("detect table.jpg", "detect one.jpg two.jpg --draw marked"),
    "eval": ("eval labelled-photos --min-recall 0.95", "eval game-review --max-false-fouls 0"),
    "export-case": ("export-case game-review --out our-game.npz",),
    "learn-deck": ("learn-deck holiday red.jpg black.jpg", "learn-deck holiday --camera 0"),
    "voices": ("voices",),
}


def examples(command: str) -> str:
    """Click leaves a paragraph that begins with a backspace unwrapped."""
    return "\b\nExamples:\n" + "\n".join(f"  referee {example}" for example in EXAMPLES[command])
