import os

from ...change import PIR, Change, Code, Error, Text, Undo


def exports_and_expects_no_json(code: Code) -> bool:
    exports = "jit.save(" in code.file or "save_inference_model(" in code.file
    return exports and '.json"' not in code.file and ".json'" not in code.file


CHANGE = Change(
    PIR,
    summary="{under_pir}, an export writes its graph to a .json, and there is no .pdmodel.",
    cure="If this run exported the model, use the .json. To get a .pdmodel, set "
    "FLAGS_enable_pir_api=0 before Python starts.",
    cure_needs_new_paddle=True,
    error=Error(r"(Cannot open file|No such file or directory:?) '?\S*\.pdmodel"),
    text=Text(r"\.pdmodel$", where=exports_and_expects_no_json),
    undo=Undo(
        ["os.path.exists", "os.path.isfile"],
        lambda new, path: new(str(path).removesuffix(".pdmodel") + ".json"),
        when=lambda path: str(path).endswith(".pdmodel") and not os.path.lexists(path),
    ),
)
