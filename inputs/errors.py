"""What the learner is told about their input. The words are in assets/words/input.toml."""


class InputError(Exception):
    """Input that cannot be used. `key` names the message and `slots` fill it."""

    def __init__(self, key: str, /, **slots: object) -> None:
        super().__init__(key, slots)
        self.key, self.slots = key, slots


class Note:
    """A choice made in reading the input, which the learner should see."""

    def __init__(self, key: str, /, **slots: object) -> None:
        self.key, self.slots = key, slots


def quoted(text: str) -> str:
    """The learner's text, short enough for a message."""
    return text if len(text) <= 80 else text[:79] + "…"
