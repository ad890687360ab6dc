"""Why an environment cannot be made."""


class Refusal(Exception):
    """Its text is for the user."""

    kind = "other"


class NoWheel(Refusal):
    kind = "no-wheel"


class BadRequirements(Refusal):
    kind = "requirements"
