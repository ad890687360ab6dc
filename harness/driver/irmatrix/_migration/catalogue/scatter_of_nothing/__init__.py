from ...change import Change, Differs, Since, apis

CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, scatter_nd and scatter_nd_add fail if there is no index and no "
    "update. This is a fault of Paddle's.",
    cure="Make the call only if the index has elements.",
    apis=apis("scatter_nd scatter_nd_add"),
    differs=Differs("Broadcast dimension mismatch", lambda given: given.is_empty()),
)
