from ...change import PIR, Change, Error, Use

FUNCTIONS = ["conv[23]d*", "embedding", "prelu", "bilinear_tensor_product"]
FUNCTIONS += ["batch_norm", "group_norm", "instance_norm", "layer_norm"]
CHANGE = Change(
    PIR,
    summary="This function of paddle.static.nn does not work under PIR, the default of {paddle}.",
    cure="Use its layer from paddle.nn, as in paddle.nn.Conv2D(in_channels, out_channels, "
    "size)(x) or paddle.nn.BatchNorm2D(channels)(x). In place of is_test=True, call the layer's "
    "eval() first.",
    error=Error(
        r"paddle\.static\.nn\.\w+ is not supported in pir mode|"
        r"should be one of \[str, bytes, Variable\]|Input of conv\w+ must be Tensor",
        inside=r"static/nn/common\.py:(conv[23]d\w*|(batch|group|instance|layer)_norm|embedding|"
        r"prelu|bilinear_tensor_product)\b",
    ),
    use=Use([f"paddle.static.nn.{name}" for name in FUNCTIONS]),
)
