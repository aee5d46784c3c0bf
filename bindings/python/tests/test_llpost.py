"""The package as its users meet it. What the passes do is tested in Rust."""

import importlib.metadata
import os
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


def test_bitcode_goes_out_and_comes_in() -> None:
    module = llpost.Module(PROGRAM)
    bitcode = module.to_bitcode()
    assert [function.name for function in binding.parse_bitcode(bitcode).functions] == names(module)
    assert names(llpost.Source(bitcode).run()[0]) == ["helper", "a", "b"]
    with pytest.raises(llpost.Error) as raised:
        llpost.Module(bitcode[:-40])
    assert raised.value.kind == "bitcode"


def test_a_dialect_changes_the_spelling() -> None:
    module = llpost.Module("define i32 @f(i32* %p) { %x = load i32, i32* %p  ret i32 %x }")
    assert module.convert("llvm-22") == []
    assert b"load i32, ptr %p" in bytes(module)
    with pytest.raises(llpost.Error, match="no dialect"):
        module.convert("llvm-2")


def test_a_conversion_that_fails_changes_nothing() -> None:
    module = llpost.Module(
        "define void @f(ptr %p, ptr %q) { store <vscale x 2 x i32> zeroinitializer, ptr %p  ret void }"
    )
    before = bytes(module)
    with pytest.raises(llpost.Error):
        module.convert("llvm-7")
    assert bytes(module) == before


def test_verifying_gives_every_fault() -> None:
    assert llpost.Module(PROGRAM).verify() == []
    text = "define i8 @f() { ret void }\ndefine i8 @g() { ret void }"
    with pytest.raises(llpost.Error) as raised:
        llpost.Module(text).verify()
    error = pickle.loads(pickle.dumps(raised.value))
    assert [(fault.kind, fault.line) for fault in [error, *error.others]] == [("invalid", 1), ("invalid", 2)]
    with pytest.raises(llpost.Error, match="returns `i8`"):
        llpost.Module(text, options=llpost.Options(verify=True))


def test_one_device_library_serves_gpus_with_other_switches() -> None:
    library = llpost.Source("""\
@key = private constant [11 x i8] c"__CUDA_FTZ\\00"
declare i32 @__nvvm_reflect(ptr)
define i32 @flushes() { %x = call i32 @__nvvm_reflect(ptr @key)  ret i32 %x }
""")
    program = llpost.Module("""\
declare i32 @flushes()
define ptx_kernel void @k(ptr %p) { %x = call i32 @flushes()  store i32 %x, ptr %p  ret void }
""")
    gpu, defined = llpost.Gpu("sm_80"), llpost.Options(definitions={"__CUDA_FTZ": "7"})
    assert gpu.library_files([program]) == [llpost.LibraryFile("libdevice.10.bc", None)]
    assert b"store i32 0," in bytes(gpu.link([program], [library])[0])
    assert b"store i32 1," in bytes(llpost.Gpu("sm_80", flush_denormals=True).link([program], [library])[0])
    assert b"store i32 7," in bytes(gpu.link([program], [library], options=defined)[0])


def test_each_switch_chooses_its_file() -> None:
    def files(gpu: llpost.Gpu) -> set[str]:
        return {file.name.removesuffix(".bc") for file in gpu.library_files([])}

    for gpu, file in [
        (llpost.Gpu("gfx1030", flush_denormals=True), "oclc_daz_opt_on"),
        (llpost.Gpu("gfx1030", finite_math=True), "oclc_finite_only_on"),
        (llpost.Gpu("gfx1030", unsafe_math=True), "oclc_unsafe_math_on"),
        (llpost.Gpu("gfx1030", correctly_rounded_divide_sqrt=False), "oclc_correctly_rounded_sqrt_off"),
        (llpost.Gpu("gfx1030", wavefront_size=64), "oclc_wavefrontsize64_on"),
        (llpost.Gpu("gfx1030", code_object_version=4), "oclc_abi_version_400"),
    ]:
        assert files(gpu) - files(llpost.Gpu("gfx1030")) == {file}
    assert llpost.Gpu("gfx90a:xnack-").name == "gfx90a:xnack-"
    with pytest.raises(llpost.Error, match="no GPU"):
        llpost.Gpu("x86")


def test_libnvvm_compiles_what_the_example_links() -> None:
    example = Path(__file__).parent.parent / "examples" / "jit_cuda.py"
    ptx = subprocess.check_output([sys.executable, example, os.environ["CUDA_HOME"]], text=True)
    assert ".entry apply_sinf" in ptx and ".entry apply_expf" in ptx
    assert "ex2.approx.ftz.f32" in ptx
    assert ".extern" not in ptx


def test_an_extract_overrides_and_differs() -> None:
    source = llpost.Source("define void @dead() { call void @stop()  ret void }  define void @stop() { unreachable }")
    program, (patch, _) = llpost.Module(PROGRAM), source.extract(["de*"])
    assert b"unreachable" not in bytes(patch)
    assert b"unreachable" in bytes(source.extract(["de*"], recursive=True)[0])
    patch.override_others()
    found = program.differences(llpost.link([program, patch])[0])
    assert [(it.subject, it.is_in_old, it.is_in_new) for it in found] == [("@dead", True, True), ("@stop", False, True)]
    assert program.differences(program) == []


def test_a_jit_sets_up_a_kernel_and_asks_about_it() -> None:
    module = llpost.Module(
        """@count = addrspace(1) externally_initialized global i32 0
        define void @helper() { ret void }
        define void @k(i8 %flag, ptr addrspace(1) %out) { call void @helper()  ret void }"""
    )
    module.set_triple("nvptx64-nvidia-cuda")
    module.set_data_layout("e-i64:64")
    module.set_flag("max", "level", 3)
    module.add_named_metadata("notes", [llpost.Address("k"), "text", -1])
    module.set_calling_convention("helper", "fastcc")
    module.make_kernel("k", required_size=(8, 4, 1), min_occupancy=2)
    for words in (b'!{i32 7, !"level", i32 3}', b'!{ptr @k, !"text", i32 -1}', b"call fastcc void", b'"e-i64:64"'):
        assert words in bytes(module)
    assert module.remove_named_metadata("notes")
    assert "notes" not in module.named_metadata()

    found = module.kernels()
    (kernel,) = found.kernels
    assert (kernel.name, kernel.required_size, kernel.min_occupancy, kernel.parameter_bytes) == ("k", (8, 4, 1), 2, 16)
    assert kernel.parameters[1] == llpost.KernelParameter("out", "ptr addrspace(1)", 8, 8, 8, 1)
    assert found.variables == [llpost.HostVariable("count", 4, 4, 1, False)]

    assert b"addrspace(1)* %out" in module.to_bytes("llvm-14")
    assert b"addrspace(1)* %out" in bytes(llpost.Module(module.to_bitcode("llvm-14")))
    assert b"ptr addrspace(1) %out" in bytes(module)
    with pytest.raises(llpost.Error, match="it is called"):
        module.make_kernel("helper")
