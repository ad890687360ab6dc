from ...change import Change, Error, Since

CHANGE = Change(
    Since("3.0"),
    summary="{paddle} no longer mixes an integer or bool tensor with a tensor of another dtype.",
    cure="Cast one of the two with astype, so that both have the same dtype.",
    error=Error("Type promotion only support calculations between floating-point numbers"),
)
