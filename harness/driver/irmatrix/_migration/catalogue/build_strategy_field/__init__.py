from ...change import Change, Since

FIELDS = ["enable_sequential_execution", "fix_op_run_order", "remove_unnecessary_lock"]
FIELDS += ["gradient_scale_strategy", "GradientScaleStrategy", "is_distribution"]
CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, BuildStrategy has lost the fields of the parallel executor.",
    cure="Delete the line.",
    removed=[f"*.BuildStrategy.{name}" for name in FIELDS],
)
