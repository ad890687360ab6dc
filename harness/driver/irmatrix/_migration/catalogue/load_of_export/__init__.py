from ...change import PIR, Change, Error

CHANGE = Change(
    PIR,
    summary="In {paddle}, paddle.load finds an exported model only by its .pdmodel, which a PIR "
    "export lacks.",
    cure="If the path is that of an export, call paddle.jit.load(path).state_dict().",
    error=Error("to load model not exists", inside=r"^framework/io\.py:load"),
)
