// The JavaScript face of the library, and that it gives the native binary's bytes. scripts/test-wasm runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import { load } from "./llpost.mjs";

const [wasm, binary] = process.argv.slice(2);
const { run, link, Source, Gpu } = await load(readFileSync(wasm));

const PROGRAM = `declare void @helper()
define spir_kernel void @a() { call void @helper()  ret void }
define spir_kernel void @b() { ret void }
define void @dead() cold { ret void }`;

const parse = (input) => new Source("in.ll", input).run("").module;
const text = (module) => new TextDecoder().decode(module.print());
const native = (...args) => new Uint8Array(execFileSync(binary, args, { stdio: "pipe" }));

test("the corpus gives the native bytes, as text and as bitcode", () => {
  const paths = readdirSync("corpus").filter((name) => name.endsWith(".ll")).map((name) => `corpus/${name}`);
  assert.ok(paths.length > 10);
  for (const path of paths) {
    assert.deepEqual(run(path, readFileSync(path)).text, native(path), path);
    const bitcode = new Source(path, readFileSync(path)).run().module.toBitcode();
    assert.deepEqual(bitcode, native(path, "--emit=bc"), path);
    assert.deepEqual(parse(bitcode).verify(), [], path);
  }
});

test("a link and a dialect give the native bytes", () => {
  const [app, library] = ["corpus/opencl-app.22.ll", "corpus/opencl-library.22.ll"];
  const { module } = link([parse(readFileSync(app))], [new Source(library, readFileSync(library))]);
  module.convert("llvm-14");
  assert.deepEqual(module.print(), native("link", app, "--lib", library, "--dialect=llvm-14"));
});

test("errors have kinds and places", () => {
  assert.throws(() => run("in.ll", "define spir_kernel void @k() {\n  oops\n}"), { kind: "syntax", line: 2, column: 3 });
  assert.throws(() => new Source("in.bc", Uint8Array.of(0x42, 0x43, 0xc0, 0xde)), { kind: "bitcode", file: null });
  const module = parse("define i8 @f() { ret void }\ndefine i8 @g() { ret void }");
  assert.throws(module.verify, (error) => error.kind === "invalid" && error.others[0].line === 2);
  assert.throws(() => module.run("dce", { kep: [] }), /no setting `kep`/);
  assert.throws(() => link([module], [module]), /expected a Source/);
  module.free();
  assert.throws(module.print, /has been freed/);
});

test("options steer passes", () => {
  const options = { entries: ["b"], keep: ["de*", "nothing*"], listChanges: true };
  const { module, warnings, passes } = new Source("in.ll", PROGRAM).run("dce", options);
  assert.deepEqual(module.symbols().symbols.map((symbol) => symbol.name), ["b", "dead"]);
  assert.deepEqual(passes[0].changes.map((change) => change.name), ["helper", "a"]);
  assert.equal(warnings[0].kind, "unused option");
});

test("one device library serves GPUs with other switches", () => {
  const library = new Source("libdevice.10.bc", `@key = private constant [11 x i8] c"__CUDA_FTZ\\00"
    declare i32 @__nvvm_reflect(ptr)
    define i32 @flushes() { %x = call i32 @__nvvm_reflect(ptr @key)  ret i32 %x }`);
  const program = parse(`declare i32 @flushes()
    define ptx_kernel void @k(ptr %p) { %x = call i32 @flushes()  store i32 %x, ptr %p  ret void }`);
  const linked = (switches, options) => text(new Gpu("sm_80", switches).link([program], [library], options).module);
  assert.deepEqual(new Gpu("sm_80").libraryFiles([program]), [{ name: "libdevice.10.bc", constant: null }]);
  assert.match(linked({}), /store i32 0,/);
  assert.match(linked({ flushDenormals: true }), /store i32 1,/);
  assert.match(linked({}, { definitions: { __CUDA_FTZ: 7 } }), /store i32 7,/);
});

test("images outlive their module", () => {
  const module = parse(PROGRAM);
  const { images } = module.split({ splitBy: "kernel" });
  module.free();
  assert.deepEqual(images.map((image) => image.entryPoints), [["a"], ["b"]]);
  assert.match(text(images[1].module), /@b\(/);
  const flags = ["-split=kernel", "-spec-const=native"];
  assert.match(new Source("in.ll", PROGRAM).syclPostLink(flags).images[0].properties, /\[SYCL\//);
});

test("queries answer", () => {
  const module = parse(PROGRAM);
  const [helper, a] = module.symbols().symbols;
  assert.deepEqual([helper.isUndefined, a.isKernel, a.rootReason, a.ownInstructions], [true, true, "kernel", 2]);
  assert.equal(a.retainedBytes, a.ownBytes + helper.ownBytes);
  assert.deepEqual(module.why("helper").steps, [{ symbol: "helper", kind: "call", line: 2 }]);
  assert.deepEqual([module.why("dead"), module.users("helper")[0].symbol], [null, "a"]);
  module.requireDefined(["help*"]);
  assert.throws(() => module.requireDefined(), { kind: "link" });
});

test("edits change the module, and not its views or its copies", () => {
  const module = parse(`${PROGRAM}\n!notes = !{!0}\n!0 = distinct !{!0, i8 -7, !"word"}`);
  const [copy, [call]] = [module.clone(), module.viewSymbol("a").blocks[0].instructions];
  const [node] = module.view().namedMetadata[0].rows;
  module.replaceUses("helper", "dead");
  module.remove("helper", "b");
  module.rename("dead", "alive");
  module.setLinkage("alive", "internal");
  module.addAttribute("alive", "noinline");
  assert.deepEqual([module.removeAttribute("alive", "cold"), module.removeAttribute("alive", "cold")], [true, false]);
  assert.match(text(module), /define internal void @alive\(\) noinline \{/);
  assert.match(text(copy), /@dead/);

  assert.deepEqual([call.opcode, call.line, call.operands[0].view().symbol], ["call", 2, "helper"]);
  const [itself, number, word] = node.view().parts;
  assert.deepEqual([itself.equals(node), number.equals(node), number.view().integer], [true, false, -7n]);
  assert.equal(new TextDecoder().decode(word.view().string), "word");
});

test("an extract overrides and differs", () => {
  const source = new Source("patch.ll", "define void @dead() { unreachable }  define void @spare() { ret void }");
  const [program, patch] = [parse(PROGRAM), source.extract(["de*"]).module];
  patch.overrideOthers();
  const found = program.differences(link([program, patch]).module);
  assert.deepEqual(found.map(({ subject, isInNew }) => [subject, isInNew]), [["@dead", true]]);
});

test("a JIT sets up a kernel, asks about it, and writes it for a dialect", () => {
  const module = parse(`@count = addrspace(1) externally_initialized global i32 0
define void @helper() { ret void }
define void @k(i8 %flag, ptr addrspace(1) %out) { call void @helper()  ret void }`);
  module.setTriple("nvptx64-nvidia-cuda");
  module.setDataLayout("e-i64:64");
  module.setFlag("max", "level", 3);
  module.addNamedMetadata("notes", [{ symbol: "k" }, "@text", -1]);
  module.setCallingConvention("helper", "fastcc");
  module.makeKernel("k", { maxThreads: 128 });
  for (const words of ['!{i32 7, !"level", i32 3}', '!{ptr @k, !"@text", i32 -1}', "call fastcc void @helper", '"e-i64:64"']) {
    assert.ok(text(module).includes(words), words);
  }
  module.removeNamedMetadata("notes");
  assert.ok(!text(module).includes("!notes"));

  const { kernels, variables } = module.kernels();
  assert.deepEqual([kernels[0].name, kernels[0].maxThreads, kernels[0].parameterBytes], ["k", 128, 16]);
  assert.deepEqual(kernels[0].parameters[1], {
    name: "out", valueType: "ptr addrspace(1)", size: 8, alignment: 8, offset: 8, addressSpace: 1, isPointer: true,
  });
  assert.deepEqual(variables, [{ name: "count", size: 4, alignment: 4, addressSpace: 1, isConstant: false }]);

  assert.ok(new TextDecoder().decode(module.print("llvm-14")).includes("i8 addrspace(1)* %out"));
  assert.ok(text(parse(module.toBitcode("llvm-14"))).includes("addrspace(1)* %out"));
  assert.ok(text(module).includes("ptr addrspace(1) %out"));
  assert.throws(() => module.makeKernel("helper"), { kind: "argument" });
});

test("copied variables are a list of globs", () => {
  const module = parse(`@shared = global i32 0
define spir_kernel void @a() { store i32 1, ptr @shared  ret void }
define spir_kernel void @b() { store i32 2, ptr @shared  ret void }`);
  assert.equal(module.split().images.length, 1);
  assert.equal(module.split({ copiedVariables: ["sha*"] }).images.length, 2);
});
