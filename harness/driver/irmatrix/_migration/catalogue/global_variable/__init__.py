from ...change import PIR, Change, Error, Use

CHANGE = Change(
    PIR,
    summary="paddle.static.create_global_var does not work under PIR, the default of {paddle}.",
    cure="Call paddle.static.create_parameter with a Constant initializer and "
    "attr=paddle.ParamAttr(trainable=False), or paddle.full if the value never changes.",
    error=Error(
        "must be one of paddle::DataType",
        inside=":create_global_var",
        statement="create_global_var",
    ),
    use=Use(["paddle.static.create_global_var"]),
)
