from ...change import PIR, Change, Error, Use

CHANGE = Change(
    PIR,
    summary="{paddle} has not ported paddle.static.ExponentialMovingAverage to PIR.",
    cure="Keep the averages yourself in dynamic mode, as in average = decay * average + (1 - "
    "decay) * parameter.detach().",
    error=Error(
        ".",
        inside=r"static/nn/common\.py:(_create_ema_vars|__init__|update|_get_ema_decay|_get_decay_pow)",
        statement=r"ExponentialMovingAverage|\.update\(",
    ),
    use=Use(["paddle.static.ExponentialMovingAverage"]),
)
