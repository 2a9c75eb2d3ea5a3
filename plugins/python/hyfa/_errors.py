"""The failures that have a meaning to hyfa."""


class OptionError(ValueError):
    """Blames one option, so that hyfa shows where the study sets it."""

    def __init__(self, option: str, reason: str) -> None:
        super().__init__(option, reason)
        self.option = option
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.option}: {self.reason}"


class Cancelled(BaseException):
    """The host no longer wants the answer. Like KeyboardInterrupt, it passes through `except Exception`."""


class ContractError(ValueError):
    """A component declared or returned something that hyfa cannot use. A traceback would add nothing."""
