from ...change import Change, Differs, Since, apis

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, as_complex refuses a view whose last axis has gaps.",
    cure="Call .contiguous() on it first.",
    apis=apis("as_complex Tensor.as_complex"),
    differs=Differs("stride of last dimension", lambda given: given.is_strided()),
)
