from ...change import Change, Since, Undo, with_methods

ACTIVATIONS = "relu relu6 leaky_relu gelu elu selu silu swish mish sigmoid tanh softplus hardswish"
FUNCTIONS = "exp log sqrt rsqrt square abs sin cos tanh reciprocal"

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, a function of an empty tensor gives that tensor an empty gradient. Its "
    "grad used to stay None.",
    cure="Detach an input that is empty, or do not count on a grad of None.",
    undo=Undo(
        [
            *(f"paddle.nn.functional.{name}" for name in ACTIVATIONS.split()),
            *with_methods(*FUNCTIONS.split()),
        ],
        lambda new, x, *given, **named: new(x.detach(), *given, **named),
        when=lambda x, *_, **__: 0 in x.shape and not x.stop_gradient,
    ),
)
