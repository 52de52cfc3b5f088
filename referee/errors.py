"""The one error that users see."""


class InputError(Exception):
    """Something given to the referee cannot be used. The message is one sentence with the cause and the cure."""
