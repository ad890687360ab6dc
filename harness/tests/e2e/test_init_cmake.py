"""What init takes from CMake files. Real CMake says what is right."""

import json
import shlex
import subprocess

TOP = """
    cmake_minimum_required(VERSION 3.15)
    project(PADDLE NONE)
    enable_testing()
    add_subdirectory(test)
"""
TESTS = """
    function(py_test_modules name)
      cmake_parse_arguments(given "SERIAL" "" "MODULES;ENVS" ${ARGN})
      add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PADDLE_BINARY_DIR}/python
               ${given_ENVS} python ${PADDLE_SOURCE_DIR}/tools/test_runner.py ${given_MODULES})
      if(given_SERIAL)
        set_property(TEST ${name} PROPERTY RUN_SERIAL 1)
      endif()
    endfunction()
    add_subdirectory(legacy_test)
    if(WITH_XPU)
      add_subdirectory(xpu)
    endif()
"""
FOLDER = """
    file(GLOB OPS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "test_*.py")
    string(REPLACE ".py" "" OPS "${OPS}")
    #[[ list(REMOVE_ITEM OPS test_plain)
    ]]
    IF((NOT WITH_GPU) AND (NOT WITH_ROCM))  # (
      list(REMOVE_ITEM OPS test_gpu)
    elseif(${CUDNN_VERSION} VERSION_LESS 7.10)
      list(REMOVE_ITEM OPS test_plain)
    endif()
    list(REMOVE_ITEM OPS test_alone "test_flags")
    set(port 20001)
    foreach(OP IN LISTS OPS)
      math(EXPR port "${port}+10")
      py_test_modules(${OP} MODULES ${OP} ENVS PORT=${port})
    endforeach()
    py_test_modules(test_alone MODULES test_alone SERIAL ENVS "TEXT=a \\"b\\" #c\\\\d")
    py_test_modules(a_variant MODULES test_flags ENVS OTHER=1)
    py_test_modules(test_flags MODULES test_flags)
    set_tests_properties(test_flags PROPERTIES ENVIRONMENT "REPLACED=1")
    if(TEST test_flags AND NOT TEST test_gone)
      set_tests_properties(test_flags test_plain PROPERTIES TIMEOUT 900
                           ENVIRONMENT "A=1;FLAGS_enable_pir_with_pt_in_dy2st=0")
    endif()
"""
CASE = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"


def make_checkout(project, folder=FOLDER):
    project.write("tools/static_mode_white_list.py", "STATIC_MODE_TESTING_LIST = []\n")
    project.write("CMakeLists.txt", TOP)
    project.write("test/CMakeLists.txt", TESTS)
    project.write("test/legacy_test/CMakeLists.txt", folder)
    for name in "plain", "gpu", "alone", "flags":
        project.write(f"test/legacy_test/test_{name}.py", CASE)
    project.write("test/legacy_test/test_helper.py", "class Base:\n    def check(self): pass\n")
    project.write("test/legacy_test/test_heir.py", "from test_plain import TestPlain\n")
    project.write("test/xpu/test_device.py", CASE)


def listed(project, name):
    path = project.root / f"rules/{name}.txt"
    lines = path.read_text().splitlines()[1:] if path.exists() else []
    return {line.rpartition("/")[2].removesuffix(".py") for line in lines}


def rules_of(project):
    lines = (project.root / "rules/cmake.rules").read_text().splitlines()
    rules = filter(None, (shlex.split(line, comments=True) for line in lines))
    return {(action, file.rpartition("/")[2][:-3]): rest for action, file, *rest in rules}


def test_the_rules_agree_with_ctest(project, tmp_path):
    make_checkout(project)
    assert project.irmatrix("init", status=0).err == ""
    subprocess.run(["cmake", "-S", project.root, "-B", tmp_path / "build"], check=True)
    shown = subprocess.check_output(["ctest", "--show-only=json-v1"], cwd=tmp_path / "build")
    tests = {test["name"]: test for test in json.loads(shown)["tests"]}
    rules = rules_of(project)
    for name in tests.keys() - {"a_variant"}:
        properties = {each["name"]: each["value"] for each in tests[name]["properties"]}
        own = [word for word in tests[name]["command"][4:] if "=" in word]
        assert rules["env", name] == properties.get("ENVIRONMENT", []) + own
        assert float(rules.get(("timeout", name), [0])[0]) == properties.get("TIMEOUT", 0)
        assert (("serial", name) in rules) == properties.get("RUN_SERIAL", False)
    assert listed(project, "left_out") == {"test_gpu", "test_device"}
    assert listed(project, "helpers") == {"test_helper"}
    assert {name for action, name in rules if action == "modes"} == {"test_flags", "test_plain"}
    project.irmatrix("rules", "check", "--strict", status=0)


def test_another_build_and_what_cannot_be_followed(project):
    make_checkout(project)
    project.irmatrix("init", "-D", "WITH_GPU=ON", "-D", "CUDNN_VERSION=8", status=0)
    assert listed(project, "left_out") == {"test_device"}
    project.irmatrix("init", "--force", "-D", "WITH_GPU=1", "-D", "CUDNN_VERSION=7.9", status=0)
    assert listed(project, "left_out") == {"test_plain", "test_device"}
    assert "gives no value" in project.irmatrix("init", "-D", "WITH_GPU", status=2).err

    for text, message in [
        ("list(SORT OPS)\n", "CMakeLists.txt:1: init cannot follow this list()"),
        ("\nset(A\n", "CMakeLists.txt:2: this is no CMake command"),
        ("if(${A} LESS 1)\nendif()", "CMakeLists.txt:1: init cannot follow this if()"),
        ("if(ON)\n", "CMakeLists.txt:1: this block has no end"),
        ("function(f)\nf()\nf()\nendfunction()\nf()\n", "or 100 levels"),
    ]:
        project.write("test/legacy_test/CMakeLists.txt", text.encode())
        assert message in project.irmatrix("init", "--force", status=0).err
        assert "test_plain" not in listed(project, "left_out")
