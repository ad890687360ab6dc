from ...change import Change, Differs, Since, apis

CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, cosine_similarity refuses tensors without dimensions.",
    cure="Reshape both to [1].",
    apis=apis("F.cosine_similarity nn.CosineSimilarity"),
    differs=Differs("IndexError", lambda given: given.is_0d()),
)
