import re

from ...change import PIR, Change, Error, Use

CHANGE = Change(
    PIR,
    summary="CompiledProgram takes only legacy programs, and {paddle} uses PIR by default.",
    cure="Give the program itself to Executor.run.",
    error=Error(r"program_to_graph parameter is wrong.*pir\.Program"),
    use=Use(
        ["paddle.static.CompiledProgram", "paddle.base.CompiledProgram"],
        where=lambda code: not re.search(r"(?i)graph\b", code.text),
    ),
)
