from ...change import Change, Differs, Since, apis

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, the infos that lu gives for one matrix have no dimensions. They "
    "used to have the shape [1].",
    cure="Reshape them to [-1], and accept the call with the comment # irmatrix: ignore.",
    apis=apis("linalg.lu Tensor.lu"),
    differs=Differs(r"result\[2\], it is int32 \[1\] .* int32 \[\]"),
)
