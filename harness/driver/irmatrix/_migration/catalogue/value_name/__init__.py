from ...change import PIR, Change, Error

CHANGE = Change(
    PIR,
    summary="{under_pir}, only inputs and parameters have names.",
    cure="Use the value itself, as in fetch_list=[value].",
    error=Error("we can only get name of Value"),
)
