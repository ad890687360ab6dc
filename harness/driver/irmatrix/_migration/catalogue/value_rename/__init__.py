from ...change import PIR, Change, Error

CHANGE = Change(
    PIR,
    summary="{under_pir}, a computed value cannot be given a name.",
    cure="Delete the assignment, and keep the value itself for fetching.",
    error=Error("we can only set name of Value"),
)
