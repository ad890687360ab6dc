from ...change import Change, Error, Since

CHANGE = Change(
    Since("3.0"),
    summary="Under to_static, {paddle} needs both branches of an if on a tensor to give a "
    "variable the same dtype.",
    cure="Cast the variable to one dtype in both branches.",
    error=Error(r"dtype in output\[\d+\] of true_block&false_block must be equal"),
    events=["branch dtypes"],
)
