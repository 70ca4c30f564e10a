"""What can go wrong."""


class InputError(ValueError):
    """A fault in the data or the options. Its message names the cause and the remedy."""

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option
        """The first option that the message names, if it names any."""


class EngineError(RuntimeError):
    """The job could not be finished. If there are answers so far, the message names the journal to go on from."""


class FewlabelWarning(UserWarning):
    """Something that did not stop the job, but bears on its result."""
