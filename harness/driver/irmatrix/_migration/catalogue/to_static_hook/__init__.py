from ...change import PIR, Change, Error

CHANGE = Change(
    PIR,
    summary="{under_pir}, a function that to_static converts cannot call register_hook.",
    cure="Return the tensor from the function, and register the hook on it outside.",
    error=Error(r"'register_hook' only can be called by .?paddle\.Tensor.? in dynamic graph mode"),
    events=["hook in a graph"],
)
