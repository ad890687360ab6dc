"""Prints harness/model/ops.tsv from Paddle's wheels. Give it their interpreters, oldest first."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from pathlib import Path

HEADING = """\
# Made by scripts/op_table.py from the CPU wheels of Paddle {versions}.
# Each line has an op, and then what it is in each release: - if it is absent, and = if it is as in
# the release before. A legacy op is +. A PIR op has its operands, results and typed attributes.
# A leading ! says that this release patches the op as it reads an older file.
"""
ASK = """
import json, paddle
core = paddle.base.core
legacy = {*core.get_all_op_names(), *core._get_all_register_op_kernels("fluid")}
legacy |= {op.type for op in paddle.base.framework.get_all_op_protos()}
print(json.dumps([paddle.__version__, paddle.__path__[0], sorted(legacy)]))
"""
# From C++ to the tags of a saved PIR file. Any other type is written as ?, and fits every tag.
TAGS = {
    "bool": "bool",
    "int": "i32",
    "int64_t": "i64",
    "float": "f32",
    "double": "f64",
    "std::string": "str",
}


def tag(type_name: str) -> str:
    element = re.fullmatch(r"std::vector<(.*)>", type_name)
    return f"[{TAGS.get(element[1], '?')}]" if element else TAGS.get(type_name, "?")


def signature(declaration: str) -> str:
    """An op that is written by hand does not declare its parts in the usual way."""
    operands = re.findall(r"(\w+)\(\) \{ return operand_source", declaration)
    results = re.findall(r"\{ return result\(", declaration)
    build = re.search(r"void Build\(.*?&argument(.*)\);", declaration)
    parameters = re.sub(r'=(\{.*?\}|".*?"|[^,]*)', "", build[1] if build else "")
    typed = re.findall(r", (?:const )?([\w:<>]+)&? (\w+)", parameters)
    attributes = [
        f"{name}:{tag(kind)}"
        for kind, name in typed
        if kind != "pir::Value" and name not in operands
    ]
    return " ".join([str(len(operands)), str(len(results)), *attributes])


def patched_ops(package: str) -> set[str]:
    """The library holds a YAML text for each version of the format, and its own is the last."""
    library = Path(package, "base/libpaddle.so").read_bytes()
    texts = re.findall(rb"op_patches:\n[^\0]*", library)
    return set(re.findall(r"op_name *: *(\S+)", texts[-1].decode())) if texts else set()


def ops_of(python: str) -> tuple[str, dict[str, str], set[str]]:
    answer = subprocess.run([python, "-c", ASK], check=True, stdout=subprocess.PIPE).stdout
    version, package, legacy = json.loads(answer.splitlines()[-1])
    ops = dict.fromkeys(legacy, "+")
    for header in sorted(Path(package, "include/paddle/fluid/pir/dialect").rglob("*_op.h")):
        for declaration in header.read_text().split("\nclass "):
            name = re.search(r'name\(\) \{\s*return "(pd_op\.\w+)"', declaration)
            if name:
                ops[name[1]] = signature(declaration) if header.name == "pd_op.h" else "+"
    return version, ops, patched_ops(package)


def main() -> None:
    versions, releases, patched = zip(*map(ops_of, sys.argv[1:]))
    print(HEADING.format(versions=", ".join(versions)), end="")
    for name in sorted({name for ops in releases for name in ops}):
        forms = [ops.get(name, "-") for ops in releases]
        shown = ["=" if now == before != "-" else now for before, now in zip(["", *forms], forms)]
        print(name, *("!" * (name in ops) + form for ops, form in zip(patched, shown)), sep="\t")


if __name__ == "__main__":
    main()
