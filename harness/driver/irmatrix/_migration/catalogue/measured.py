"""Changes that have no cure in the user's code. Their examples are the API matrix's calls."""

from ..change import Change, Differs, Inputs, Since, apis

_KEEP = "Keep the new result."
_LATER = "Take the next release."
_USE_PIR = "Use PIR, which gives the old gradient."

MEASURED = [
    Change(
        Since("3.0"),
        id="pos-weight",
        summary="In {paddle}, binary_cross_entropy_with_logits with a pos_weight follows its "
        "formula. It used to give too small a loss for a positive label with a negative "
        "logit, and a wrong gradient. That was a fault.",
        cure=_KEEP,
        is_mend=True,
        apis=apis("F.binary_cross_entropy_with_logits nn.BCEWithLogitsLoss"),
        differs=Differs("largest difference", lambda given: "pos_weight=x" in given.script),
    ),
    Change(
        Since("3.0"),
        id="strided-input",
        summary="In {paddle}, as_real, sgn and the gradient of index_put read a view as they "
        "should. They used to read its memory without the gaps, which was a fault.",
        cure=_KEEP,
        is_mend=True,
        apis=apis(
            "as_real sgn index_put index_put_ Tensor.as_real Tensor.sgn Tensor.index_put "
            "Tensor.index_put_"
        ),
        differs=Differs("largest difference", Inputs.is_strided),
    ),
    Change(
        Since("3.1"),
        id="heaviside-broadcast",
        summary="In {paddle}, heaviside is right where y has more dimensions than x. It used to "
        "swap the two, which was a fault.",
        cure=_KEEP,
        is_mend=True,
        apis=apis("heaviside Tensor.heaviside"),
        differs=Differs(
            "largest difference", lambda given: given.arrays[0].ndim < given.arrays[-1].ndim
        ),
    ),
    Change(
        Since("3.1"),
        id="pow-gradient-at-zero",
        summary="In {paddle}, the gradient of ** is no longer NaN where the base is 0.",
        cure=_KEEP,
        is_mend=True,
        apis=apis("Tensor.__pow__"),
        differs=Differs(r"gradient .*: -?nan in", lambda given: given.has(0)),
    ),
    Change(
        Since("3.1"),
        id="digamma-at-zero",
        summary="In {paddle}, digamma of 0 is -inf, and so is the gradient of lgamma there. It "
        "used to be NaN.",
        cure=_KEEP,
        is_mend=True,
        apis=apis("digamma digamma_ lgamma multigammaln Tensor.digamma Tensor.digamma_"),
        differs=Differs(": nan in .*, -inf in"),
    ),
    Change(
        Since("3.1"),
        id="nanmean-gradient",
        summary="In {paddle}, the gradient of nanmean is 0 where all elements are NaN. It used "
        "to be NaN.",
        cure=_KEEP,
        is_mend=True,
        apis=apis("nanmean Tensor.nanmean"),
        differs=Differs(r"gradient .*: -?nan in .*, 0 in", Inputs.has_nan),
    ),
    Change(
        Since("3.2"),
        id="nanmedian-tie-gradient",
        summary="In {paddle}, the elements that equal the median share the gradient of "
        "nanmedian. One used to get all of it.",
        cure="",
        apis=apis("nanmedian Tensor.nanmedian"),
        differs=Differs("in the gradient"),
    ),
    Change(
        Since("3.1"),
        id="logit-gradient-outside",
        summary="In {paddle}, the gradient of logit is NaN below 0 and above 1, as its result "
        "is. It used to be 0.",
        cure="",
        apis=apis("logit"),
        differs=Differs("gradient .*: 0 in .*, nan in"),
    ),
    Change(
        Since("3.2"),
        id="lstsq-rank-dtype",
        summary="In {paddle}, the rank that lstsq gives is int64, not int32.",
        cure="",
        apis=apis("linalg.lstsq Tensor.lstsq"),
        differs=Differs(r"result\[2\], it is int32 .* int64"),
    ),
    Change(
        Since("3.0"),
        id="khop-sampler",
        summary="In {paddle}, graph_khop_sampler crashes or fails on the CPU. This is a fault "
        "of Paddle's.",
        cure="",
        apis=apis("incubate.graph_khop_sampler"),
        differs=Differs("killed by|did not end|sample edges mismatch"),
    ),
    Change(
        Since("3.0"),
        id="proposals-need-anchors",
        summary="In {paddle}, generate_proposals can fail if there are fewer anchors than scores.",
        cure="",
        apis=apis("vision.ops.generate_proposals"),
        differs=Differs("Index must be less than"),
    ),
    Change(
        Since("3.0"),
        id="add-n-of-empty",
        summary="In {paddle}, add_n of empty tensors has their shape. It used to be a 0 without "
        "dimensions, which was a fault.",
        cure=_KEEP,
        is_mend=True,
        apis=apis("add_n"),
        differs=Differs("^it is ", Inputs.is_empty),
    ),
    Change(
        Since("3.0"),
        id="view-of-empty",
        summary="In {paddle}, an empty tensor cannot be viewed in a shape that has elements.",
        cure="",
        apis=apis("view view_as"),
        differs=Differs("must be equal to the capacity", Inputs.is_empty),
    ),
    Change(
        Since("3.0"),
        id="reshape-of-empty",
        summary="In {paddle}, reshape of an empty tensor no longer copies a size where the "
        "shape has both 0 and -1. It fails, or gives another shape.",
        cure="",
        apis=apis("reshape"),
        differs=Differs("^it is |unspecified dimension", Inputs.is_empty),
    ),
    Change(
        Since("3.1"),
        id="detection-of-empty",
        summary="In {paddle}, prior_box gives zeros for an empty batch, and generate_proposals "
        "gives a count without dimensions.",
        cure="",
        apis=apis("vision.ops.prior_box vision.ops.generate_proposals"),
        differs=Differs("^in the result", Inputs.is_empty),
    ),
    Change(
        Since("3.0", until="3.1"),
        id="histogram-of-empty",
        summary="In {paddle}, histogram of an empty tensor gives a tensor that has no memory. "
        "This is a fault of Paddle's.",
        cure=_LATER,
        apis=apis("histogram"),
        differs=Differs("the result is ", Inputs.is_empty),
    ),
    Change(
        Since("3.0", until="3.1"),
        id="complex-view-of-empty",
        summary="In {paddle}, as_complex and the gradient of as_real refuse an empty tensor. "
        "This is a fault of Paddle's.",
        cure=_LATER,
        apis=apis("as_complex as_real"),
        differs=Differs("stride of last dimension", Inputs.is_empty),
    ),
    Change(
        Since("3.1", until="3.2"),
        id="fold-of-empty",
        summary="In {paddle}, fold refuses an empty tensor.",
        cure=_LATER,
        apis=apis("F.fold nn.Fold"),
        differs=Differs("number of elements must greater than zero"),
    ),
    Change(
        Since("3.2", until="3.3"),
        id="logical-name-by-position",
        summary="In {paddle}, the logical functions refuse out and name if both are passed by "
        "position.",
        cure="",
        apis=apis(
            "logical_and logical_or logical_xor logical_not Tensor.logical_and "
            "Tensor.logical_or Tensor.logical_xor Tensor.logical_not"
        ),
        differs=Differs("Has too many arguments"),
    ),
    Change(
        Since("3.0", ir="pir"),
        id="rank-declared-dtype",
        summary="{under_pir}, a graph takes the rank from matrix_rank and lstsq for float32, so "
        "an op that uses it fails. This is a fault of Paddle's.",
        cure="",
        apis=apis("linalg.matrix_rank linalg.lstsq Tensor.lstsq"),
        differs=Differs(r"retrieve \(float32\) does not match the type of data \(int"),
    ),
    Change(
        Since("3.0", ir="legacy"),
        id="legacy-gradient-dtype",
        summary="Under legacy IR, {paddle} gives the float32 operand of arithmetic with a "
        "float64 one a float64 gradient.",
        cure=_USE_PIR,
        apis=apis("Tensor.__add__ Tensor.__sub__ Tensor.__mul__ Tensor.__truediv__ Tensor.__pow__"),
        differs=Differs("gradient of x0 is float64 .* in the graph"),
    ),
    Change(
        Since("3.0", ir="legacy"),
        id="legacy-normal-gradient",
        summary="Under legacy IR, the normal of {paddle} gives its mean no gradient.",
        cure=_USE_PIR,
        apis=apis("normal"),
        differs=Differs("gradient of x0 is missing in the graph"),
    ),
]
