import re
from typing import Any

from ...change import Change, Code, Since, Undo, Use, paddle


def is_for_this_process(code: Code) -> bool:
    turns_off = re.search(r"FLAGS_enable_pir_api'\] = '(0|[Ff]alse)'", code.text)
    return bool(turns_off) and "subprocess" not in code.file


def old(new: Any, *given: Any) -> None:
    new(*given)
    paddle().pir_utils.OldIrGuard().__enter__()
    paddle().disable_static()


CHANGE = Change(
    Since("3.0"),
    summary="{paddle} reads FLAGS_enable_pir_api as it is imported, so this line comes too late "
    "and PIR stays on.",
    cure="Set the variable before the first import of paddle, or before Python starts.",
    use=Use(["os.environ"], role="assign", where=is_for_this_process),
    undo=Undo(
        ["os._Environ.__setitem__"],
        old,
        when=lambda _, key, text: key == "FLAGS_enable_pir_api" and text.lower() in ("0", "false"),
    ),
)
