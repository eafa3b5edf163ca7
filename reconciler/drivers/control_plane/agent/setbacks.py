"""The three ways in which a step stops short."""


class NotYetError(Exception):
    """Nothing is wrong so far. The step is tried until its time is up."""


class StepError(Exception):
    """The operation has failed. It keeps its approval, and is tried again on the next pass."""


class GiveUpError(Exception):
    """The operation ends here and hands its approval back, for it may be what blocks a repair."""
