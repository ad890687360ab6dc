from ...change import PIR, Change

CHANGE = Change(
    PIR, cure="Call get_defining_op().", cure_needs_new_paddle=True, removed=["Variable.op"]
)
