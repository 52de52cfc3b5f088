"""The one error that users see."""


class InputError(Exception):
    """Something given to the referee cannot be used. The message is one sentence with the cause and the cure."""


def unreadable(path: object, error: OSError) -> InputError:
    return InputError(f"{path} cannot be read ({error.strerror}): check the name and its permissions.")
