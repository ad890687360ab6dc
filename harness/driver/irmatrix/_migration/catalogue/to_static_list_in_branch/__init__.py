from ...change import PIR, Change, Error

CHANGE = Change(
    PIR,
    summary="{under_pir}, a function cannot be exported if a list starts empty and is appended "
    "to only under an if in a loop, both on tensors.",
    cure="Start the list with one tensor like those that are appended, and cut that off the "
    "result.",
    error=Error("Unexpected type pir::UndefinedType.*ArrayWrite"),
    events=["list filled in a branch"],
    is_made_earlier=True,
)
