"""The package as its users meet it. What the passes do is tested in Rust."""

import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from llvmlite import binding

import llpost

PROGRAM = """\
declare void @helper()
define spir_kernel void @a() { call void @helper()  ret void }
define spir_kernel void @b() { ret void }
define void @dead() cold { ret void }
"""


def names(module: llpost.Module) -> list[str]:
    return [symbol.name for symbol in module.symbols()]


def test_bytes_go_in_and_come_out() -> None:
    source = llpost.Source(b'@"\xff" = global i8 0', "odd.ll")
    module, _ = source.run("")
    module.rename(b"\xff", b"\xfe")
    assert (source.name, bytes(module)) == ("odd.ll", b'@"\\FE" = global i8 0\n')


def test_options_steer_a_pipeline_and_its_report() -> None:
    options = llpost.Options(entries=["b"], keep=["de*", "nothing*"], list_changes=True, threads=1)
    module, report = llpost.Source(PROGRAM).run("dce", options)
    assert names(module) == ["b", "dead"]
    assert [change.name for change in report.passes[0].changes] == ["helper", "a"]
    assert llpost.Count("removed", "function", 1) in report.passes[0].counts
    assert "nothing*" in report.warnings[0]
    assert "absent" in module.run("lower-spec-constants", llpost.Options(spec_constants={"absent": "1"})).warnings[0]


def test_a_copy_is_independent() -> None:
    module = llpost.Module(PROGRAM)
    copy = module.copy()
    assert copy.run().passes[0].summary == "dce: 1 function removed"
    assert set(names(module)) - set(names(copy)) == {"dead"}


def test_errors_carry_their_place_even_through_pickle() -> None:
    with pytest.raises(llpost.Error, match=r"^in\.ll:2:3: ") as raised:
        llpost.Module("define void @f() {\n  oops\n}", "in.ll")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.kind, error.file, error.line, error.column) == ("syntax", "in.ll", 2, 3)
    assert str(error) == f"in.ll:2:3: {error.message}"


def test_bad_arguments_raise() -> None:
    module = llpost.Module(PROGRAM)
    with pytest.raises(llpost.Error, match="no pass `dec`") as raised:
        module.run("dec")
    assert (raised.value.kind, raised.value.line) == ("argument", None)
    with pytest.raises(TypeError):
        module.run("dce", llpost.Options(keep="not a list"))
    with pytest.raises(KeyError, match="absent"):
        module.remove("absent")


def test_threads_share_a_library() -> None:
    library = llpost.Source("define void @helper() { ret void }  define void @spare() { ret void }")
    program = llpost.Module(PROGRAM)
    with ThreadPoolExecutor(4) as pool:
        (text,) = set(pool.map(lambda _: bytes(llpost.link([program], [library])[0]), range(16)))
    assert b"define void @helper" in text
    assert b"@spare" not in text


def test_parsing_releases_the_gil() -> None:
    source = llpost.Source("".join(f"define void @f{number}() {{ ret void }}\n" for number in range(50_000)))
    parsed: list[object] = []
    worker = threading.Thread(target=lambda: parsed.append(source.run("")))
    interval = sys.getswitchinterval()
    # Python will not take the GIL from the worker, so this thread only goes on early if the call gives it up.
    sys.setswitchinterval(600)
    try:
        worker.start()
        assert not parsed
    finally:
        sys.setswitchinterval(interval)
        worker.join()
    assert parsed


def test_split() -> None:
    module = llpost.Module(PROGRAM)
    images = module.split().images
    assert [(image.entry_points, names(image.module)) for image in images] == [(["a"], ["helper", "a"]), (["b"], ["b"])]
    assert [image.entry_points for image in module.split("none").images] == [["a", "b"]]


def test_sycl_post_link() -> None:
    images = llpost.Source(PROGRAM).sycl_post_link(["-split=kernel", "-spec-const=native"]).images
    assert sorted(image.entry_points for image in images) == [["a"], ["b"]]
    assert all(image.module and "[SYCL/" in (image.properties or "") for image in images)


def test_queries() -> None:
    module = llpost.Module(PROGRAM)
    helper, a, _, dead = module.symbols()
    assert (helper.is_definition, helper.is_live, helper.is_undefined) == (False, True, True)
    assert (a.kind, a.linkage, a.line, a.root_reason, a.is_kernel) == ("function", "external", 2, "kernel", True)
    assert a.own_size.instructions == 2
    assert a.retained_size.bytes == a.own_size.bytes + helper.own_size.bytes
    assert (dead.is_live, dead.attributes, module.why("dead")) == (False, ["cold"], None)
    assert module.why("helper") == llpost.Path("a", "kernel", [llpost.Use("helper", "call", 2)])
    assert module.users("helper") == [llpost.Use("a", "call", 2)]
    module.require_defined(["help*"])
    with pytest.raises(llpost.Error, match="helper"):
        module.require_defined()


def test_edits() -> None:
    module = llpost.Module(PROGRAM)
    with pytest.raises(llpost.Error, match="`a` uses it"):
        module.remove("helper")
    module.replace_uses("helper", "dead")
    module.remove("helper", "b")
    module.rename("dead", "alive")
    module.set_linkage("alive", "internal")
    module.add_attribute("alive", "noinline")
    assert module.remove_attribute("alive", "cold")
    assert names(module) == ["a", "alive"]
    assert b"define internal void @alive() noinline {" in bytes(module)


def test_llvm_accepts_what_the_example_prints() -> None:
    example = Path(__file__).parent.parent / "examples" / "prune_llvmlite.py"
    module = binding.parse_assembly(subprocess.check_output([sys.executable, example], text=True))
    module.verify()
    assert [function.name for function in module.functions] == ["square", "main"]
