"""Spans, sentences, and the failures that the catalogue explains without a question to Paddle."""

import ast
import json
import runpy
import sys

import pytest
from irmatrix._migration import causes
from irmatrix._migration.api import Api
from irmatrix._migration.changes import Changes
from irmatrix._migration.facts import facts_of, position_in
from irmatrix._migration.failures import Failure
from irmatrix._migration.finding import Finding, Versions
from irmatrix._migration.source import read_source, span_at

VERSIONS = Versions("2.6.2", "3.3.1")
NO_SCALAR = "TypeError: only 0-dimensional arrays can be converted to Python scalars"
NO_TRUTH = "TypeError: bool(Tensor) is not supported in static graph mode"
NO_NAME = "ValueError: we can only get name of Value"


def span_of_call(path):
    nodes = ast.walk(ast.parse(read_source(str(path))))
    call = next(node for node in nodes if isinstance(node, ast.Call))
    return span_at(str(path), (call.lineno, call.end_lineno, call.col_offset, call.end_col_offset))


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_columns_count_characters_from_one(tmp_path, encoding):
    source = f"# coding: {encoding}\r\n模型 = f('层',\r\n\t'层') + 1\r\n"
    (tmp_path / "a.py").write_bytes(source.encode(encoding))
    assert span_of_call(tmp_path / "a.py")[1:] == (2, 6, 3, 6)


def test_in_a_notebook_lines_are_the_file_s_and_columns_the_code_s(tmp_path):
    text = json.dumps(
        {"cells": [{"cell_type": "code", "source": ["%time 1\n", "x = f()"]}]}, indent=1
    )
    (tmp_path / "a.ipynb").write_text(text)
    _, line, column, _, end_column = span_of_call(tmp_path / "a.ipynb")
    assert "x = f()" in text.splitlines()[line - 1] and (column, end_column) == (5, 8)


def test_columns_that_the_file_does_not_have_are_unknown(tmp_path):
    (tmp_path / "a.py").write_text("x\n")
    for name in ("a.py", "absent.py"):
        assert span_at(str(tmp_path / name), (1, 1, 0, 9))[1:] == (1, None, 1, None)


def explain(version="3.3.1", site=None, ask=True, **facts):
    """No interpreter is named, so a question to Paddle would fail."""
    failed = {"headline": "", "site": site, "facts": facts, "legacy_passes": False, "ask": ask}
    failure = Failure(failed, Changes(None, Api("", version)))
    return failure.finding().to_json(failure.versions)


@pytest.mark.skipif(sys.version_info < (3, 11), reason="Python knows no columns")
def test_a_failure_has_the_span_of_the_expression_that_raised(tmp_path):
    (tmp_path / "a.py").write_text("é = 1 / 1 + 2 / 0\n")
    with pytest.raises(ZeroDivisionError) as caught:
        runpy.run_path(str(tmp_path / "a.py"))
    found = explain(site=(str(tmp_path / "a.py"), 1), **facts_of(caught.value, []))
    assert found["source"][found["column"] - 1 : found["end_column"] - 1] == "2 / 0"
    assert "id" not in found and found["evidence"] == "error"


def test_a_frame_without_positions_has_only_its_line():
    code = compile("x", "/a.pyx", "eval")
    assert position_in(code, 1000, 7) == position_in(code, -1, 7) == (7, 7, None, None)


@pytest.mark.parametrize(
    "conditions, id",
    [
        (dict(errors=[NO_NAME], pir=True), "value-name"),
        (dict(errors=["RuntimeError: again", NO_NAME], pir=True), "value-name"),
        (dict(errors=[NO_NAME], pir=True, version="0.0.0"), "value-name"),
        (dict(errors=[NO_NAME], pir=True, version="2.6.2"), None),
        (dict(errors=[NO_NAME], pir=False), None),
        (dict(errors=[NO_NAME], pir=True, ask=False), None),
        (dict(errors=[NO_SCALAR], numpy="2.4.1"), "numpy-scalar"),
        (dict(errors=[NO_SCALAR], numpy="2.4.1", inside=["a.py:_int_"]), "numpy-scalar-of-tensor"),
        (dict(errors=[NO_SCALAR], numpy="2.3.5"), None),
    ],
)
def test_an_entry_explains_only_what_fits_all_of_it(conditions, id):
    assert explain(**conditions).get("id") == id


def test_an_entry_may_ask_for_a_statement(tmp_path):
    path = tmp_path / "a.py"
    path.write_text("found = (\n    x\n    in values\n)\nbool(x)\n")
    facts = dict(errors=[NO_TRUTH], pir=True, inside=["pir/math_op_patch.py:_bool_"])
    ids = [explain(site=(str(path), n), **facts).get("id") for n in (2, 5)]
    assert ids == ["value-equality", None]


def test_the_sentence_has_the_versions_and_the_package_at_fault():
    assert explain(errors=[NO_SCALAR], numpy="2.4.1", package="ppocr")["summary"] == (
        "This is NumPy, not Paddle: NumPy 2.4.1 converts an array to a number only if it has no "
        "dimensions. The code at fault is in the installed package ppocr, not in the project."
    )


@pytest.mark.parametrize(
    "cause, summary, cure",
    [
        (causes.RemovedName("Block.a"), "Paddle 3.3.1 has no Block.a in either IR.", None),
        (
            causes.MovedName("paddle.a", old="paddle.a.f", new="paddle.f"),
            "Paddle 3.3.1 has no paddle.a, which 2.6.2 had.",
            "Write paddle.f in place of paddle.a.f.",
        ),
        (
            causes.PirAttribute("Variable", "a", has_getter=False, is_on_neighbour=True),
            "Under PIR, the default of Paddle 3.3.1, a Variable is a pir.Value, which has no a.",
            "PIR has it on the Operation: write .get_defining_op().a.",
        ),
        (
            causes.MovedParameter("f", False, ["a", "b", "c", "d"], ["b"], taken_by="e"),
            "In Paddle 3.3.1, the position that b had in f is that of e.",
            "Pass b=, c= and d= by keyword.",
        ),
        (
            causes.NewParameter("f", ["a", "b"]),
            "In Paddle 3.3.1, f also needs a and b.",
            "Pass a and b.",
        ),
    ],
)
def test_sentences_are_made_from_facts(cause, summary, cure):
    assert cause.words(VERSIONS)[1:] == (summary, cure)


def test_legacy_ir_is_the_cure_only_where_it_helped_and_there_is_no_other():
    def cure(cause, helped):
        finding = Finding(cause, None, "error", passes_under_legacy=helped)
        return finding.to_json(VERSIONS).get("cure")

    assert "FLAGS_enable_pir_api=0" in cure(None, True)
    assert cure(None, False) is None
    assert (
        cure(causes.RemovedFlag("FLAGS_a", None), True)
        == "Set the flag only on the old Paddle, or not at all."
    )


def test_a_moved_parameter_is_undone_only_in_calls_of_its_own_length():
    undo = causes.MovedParameter("paddle.nn.A", True, ["a", "b"], ["b"], "c").undo
    assert undo.names == ["paddle.nn.A.__init__"]
    passed = undo.old(lambda *given, **named: (given, named), "self", 1, 2, d=3)
    assert passed == (("self",), {"a": 1, "b": 2, "d": 3})
    assert [undo.when("self", *range(count)) for count in (1, 2, 3)] == [False, True, False]
