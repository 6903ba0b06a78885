"""The one exception that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. The message is a sentence for the user that names the cause."""
