from ...change import Change, Differs, Since, apis

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, +, - and * of a bool tensor and a Python int give int64. They "
    "used to give bool, and 1 - mask was True everywhere.",
    cure='If you need the old dtype, add .astype("bool") to the result.',
    apis=apis(
        "Tensor.__add__ Tensor.__sub__ Tensor.__mul__ Tensor.__radd__ Tensor.__rsub__ "
        "Tensor.__rmul__"
    ),
    differs=Differs(r"it is bool .* and int64"),
)
