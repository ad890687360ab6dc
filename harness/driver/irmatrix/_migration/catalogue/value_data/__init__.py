from ...change import PIR, Change

CHANGE = Change(
    PIR,
    cure="Use paddle.static.global_scope().find_var(value.name).get_tensor(): numpy.array() "
    "reads it, and its set(array, place) writes it.",
    removed=["Variable.get_value", "Variable.set_value"],
)
