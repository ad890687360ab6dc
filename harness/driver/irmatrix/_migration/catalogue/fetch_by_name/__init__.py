from ...change import PIR, Change, Error

CHANGE = Change(
    PIR,
    summary="{under_pir}, Executor.run cannot fetch by name.",
    cure="Put the value itself in fetch_list.",
    error=Error(r"is type\(str\) and doesn't have fetch op"),
)
