"""The package as its users meet it. What the passes do is tested in Rust."""

import importlib.metadata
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
    return [symbol.name for symbol in module.analyze().symbols]


def test_bytes_go_in_and_come_out() -> None:
    source = llpost.Source(b'@"\xff" = global i8 0', name="odd.ll")
    module, _ = source.run("")
    module.rename(b"\xff", b"\xfe")
    assert (source.name, bytes(module)) == ("odd.ll", b'@"\\FE" = global i8 0\n')


def test_every_symbol_can_be_named() -> None:
    module = llpost.Module(b'@0 = global i8 0  @"\xff" = global ptr @0', options=llpost.Options(threads=1))
    unnamed, odd = module.analyze().symbols
    assert len(module.users(unnamed.name)) == 1
    module.remove(unnamed.name, odd.name_bytes)
    assert module.to_bytes(options=llpost.Options(threads=1)) == b""


def test_the_version_is_the_wheels() -> None:
    assert llpost.__version__ == importlib.metadata.version("llpost")


def test_views_show_the_module_as_it_was() -> None:
    module = llpost.Module("""\
target triple = "spir64"
@text = constant [2 x i8] c"a\\00"
define i32 @f(i32 %x) !note !0 {
entry:
  %y = call i32 @f(i32 7), !note !1
  ret i32 %y
}
!first = !{!0, !1}
!second = !{!1}
!0 = distinct !{!0, ptr @f}
!1 = !DIFile(filename: "a.c", directory: "")
""")
    (block,), lists, initializer = module.blocks("f"), module.named_metadata(), module.initializer("text")
    ((_, cycle),), (parameter,) = module.attachments("f"), module.parameters("f")
    module.rename("f", "g")

    call, ret = block.instructions()
    assert (module.triple, block.name, call.opcode, call.line, call.callee) == ("spir64", "entry", "call", 5, "f")
    assert (ret.operands(), call.arguments()[0].integer) == ([call.result], 7)
    assert (parameter.type, str(parameter), initializer and initializer.string) == ("i32", "%x", b"a\0")
    assert (cycle.parts()[0], cycle.parts()[1].symbol) == (cycle, "f")
    ((kind, file),) = call.attachments()
    assert (kind, file.node_kind, file.parts()[0].field_name) == ("note", "DIFile", "filename")
    assert lists == {"first": [cycle, file], "second": [file]}
    assert len({*lists["first"], *lists["second"]}) == 2


def test_options_steer_a_pipeline_and_its_report() -> None:
    options = llpost.Options(entries=["b"], keep=["de*", "nothing*"], list_changes=True, threads=1)
    module, report = llpost.Source(PROGRAM).run("dce", options=options)
    assert names(module) == ["b", "dead"]
    assert [change.name for change in report.passes[0].changes] == ["helper", "a"]
    assert llpost.Count("removed", "function", 1) in report.passes[0].counts
    assert report.warnings[0].kind == "unused option"
    assert "nothing*" in report.warnings[0].message
    report = module.run("lower-spec-constants", options=llpost.Options(spec_constants={"absent": "1"}))
    assert "absent" in report.warnings[0].message
    assert module.analyze(options=options).warnings[0].kind == "unused option"


def test_a_copy_is_independent() -> None:
    module = llpost.Module(PROGRAM)
    copy = module.copy()
    assert copy.run().passes[0].summary == "dce: 1 function removed"
    assert set(names(module)) - set(names(copy)) == {"dead"}


def test_errors_carry_their_place_even_through_pickle() -> None:
    with pytest.raises(llpost.Error, match=r"^in\.ll:2:3: ") as raised:
        llpost.Module("define void @f() {\n  oops\n}", name="in.ll")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.kind, error.file, error.line, error.column) == ("syntax", "in.ll", 2, 3)
    assert str(error) == f"in.ll:2:3: {error.message}"


def test_bad_arguments_raise() -> None:
    module = llpost.Module(PROGRAM)
    with pytest.raises(llpost.Error, match="no pass `dec`") as raised:
        module.run("dec")
    assert (raised.value.kind, raised.value.line) == ("argument", None)
    with pytest.raises(TypeError):
        module.run("dce", options=llpost.Options(keep="not a list"))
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
    images = llpost.Source(PROGRAM).sycl_post_link(["-split=kernel", "-spec-const=native", "-properties"]).images
    assert sorted(image.entry_points for image in images) == [["a"], ["b"]]
    assert all(image.module and "[SYCL/" in (image.properties or "") for image in images)


def test_queries() -> None:
    module = llpost.Module(PROGRAM)
    helper, a, _, dead = module.analyze().symbols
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
