"""Calls of intrinsics as small modules, and the PTX instruction that llc makes of each."""

import itertools
import os
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"
LLC_RELEASE = 22
# The first of these that has an instruction is taken.
PROCESSORS = ["100a", "90a", "120a", "103a", "60"]
SPACES = [0, 1, 3]
WIDTHS = {"half": 16, "bfloat": 16, "float": 32, "double": 64}
IMMEDIATE = " immarg"
# A failing llc would take a second to print its stack.
QUIET = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}


@dataclass(frozen=True)
class Intrinsic:
    variant: str
    name: str
    signatures: dict[int, str]
    """By release."""

    def signature_near(self, release: int) -> str:
        return self.signatures[min(self.signatures, key=lambda own: abs(own - release))]


def read_intrinsics() -> list[Intrinsic]:
    """Those of NVPTX and those of no target."""
    found: list[Intrinsic] = []
    table = (SOURCE / "llvm/intrinsics/table.rs").read_text()
    for variant, name, first, last, signature in re.findall(r'(\w*) +"(llvm\S+)" (\d+)\.\.=(\w+) "(.*)"', table):
        if variant:
            found.append(Intrinsic(variant, name, {}))
        for release in range(int(first), LLC_RELEASE + 1 if last == "LATER" else int(last) + 1):
            found[-1].signatures[release] = signature
    others = {"amdgcn", "dx", "r600", "spv"}
    return [one for one in found if one.signatures and one.name.split(".")[1] not in others]


def members(text: str) -> list[str]:
    """The types of a list, in which `4 x float` stands for four."""
    types = []
    for item in filter(None, text.split(", ")):
        count, ty = item.split(" x ", 1) if item[0].isdigit() else ("1", item)
        types += [ty] * int(count)
    return types


def space_of(ty: str) -> int | None:
    if not ty.startswith("ptr") and not ty.endswith("*"):
        return None
    space = re.search(r"addrspace\((\d+)\)", ty)
    return int(space[1]) if space else 0


def pointer(space: int) -> str:
    return f"ptr addrspace({space})" if space else "ptr"


def mangled(ty: str) -> str:
    if (space := space_of(ty)) is not None:
        return f"p{space}" + (mangled(ty.split()[0].rstrip("*")) if ty.endswith("*") else "")
    if vector := re.fullmatch(r"<(\d+) x (\w+)>", ty):
        return f"v{vector[1]}{mangled(vector[2])}"
    return {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64"}.get(ty, ty)


@dataclass(frozen=True)
class Call:
    name: str
    results: tuple[str, ...]
    is_struct: bool
    params: tuple[str, ...]
    constants: dict[int, int]
    """The arguments that must be constants, by position."""
    overloads: tuple[str, ...]

    def result(self) -> str:
        return "{ " + ", ".join(self.results) + " }" if self.is_struct else "".join(self.results) or "void"

    def callee(self) -> str:
        return "@" + ".".join([self.name, *map(mangled, self.overloads)])

    def declaration(self) -> str:
        return f"declare {self.result()} {self.callee()}({', '.join(self.params)})\n"

    def text(self, prefix: str) -> str:
        """The call, whose arguments are `%a0` and so on, and whose results become `%PREFIX0` and so on."""
        args = [f"{ty} {self.constants.get(number, f'%a{number}')}" for number, ty in enumerate(self.params)]
        call = f"call {self.result()} {self.callee()}({', '.join(args)})\n"
        if not self.is_struct:
            return f"%{prefix}0 = {call}" if self.results else call
        parts = [f"%{prefix}{n} = extractvalue {self.result()} %{prefix}, {n}\n" for n in range(len(self.results))]
        return f"%{prefix} = {call}" + "".join(parts)

    def with_typed_pointers(self) -> "Call":
        def typed(ty: str) -> str:
            return "i8" + ty[3:] + "*" if ty.startswith("ptr") else ty

        return replace(
            self,
            results=tuple(map(typed, self.results)),
            params=tuple(map(typed, self.params)),
            overloads=tuple(map(typed, self.overloads)),
        )


def constraints_of(signature: str) -> list[str]:
    return [constraint for _, constraint in sorted(re.findall(r"T(\d):(\w+)", signature))]


def instantiate(name: str, signature: str, overloads: tuple[str, ...]) -> Call | None:
    """A call in which each constant is 0. There is none if the signature derives one type from another."""
    text = re.sub(r"same_width\(T\d, (\w+)\)", r"\1", signature)
    text = re.sub(r"T(\d)(:\w+)?", lambda found: overloads[int(found[1])], text)
    if re.search(r"(?<!addrspace)(?<=\w)\(|\.\.\.|metadata|token|vscale", text):
        return None
    result, params = text[:-1].split(" (", 1)
    is_struct = result.startswith("{")
    types = members(params)
    return Call(
        name,
        tuple(members(result.strip("{ }")) if result != "void" else []),
        is_struct,
        tuple(ty.removesuffix(IMMEDIATE) for ty in types),
        {number: 0 for number, ty in enumerate(types) if ty.endswith(IMMEDIATE)},
        overloads,
    )


def nvvm_calls(intrinsic: Intrinsic, signature: str) -> list[Call]:
    """A call for each overload, and for each setting of the flags."""
    choices = {"anyptr": [pointer(space) for space in SPACES], "anyint": ["i32", "i64"]}
    floats = ["float", "double", "half", "<2 x half>", "bfloat", "<2 x bfloat>"]
    calls = []
    for overloads in itertools.product(*(choices.get(kind, floats) for kind in constraints_of(signature))):
        if call := instantiate(intrinsic.name, signature, overloads):
            flags = [number for number in call.constants if call.params[number] == "i1"]
            for values in itertools.product([0, 1], repeat=len(flags)):
                calls.append(replace(call, constants=call.constants | dict(zip(flags, values, strict=True))))
    return calls


def registers_of(ty: str) -> str | None:
    """The constraint of each register that holds a value."""
    if (space := space_of(ty)) is not None:
        return "r" if space == 6 else "l"
    vector = re.fullmatch(r"<(\d+) x (\w+)>", ty)
    lanes, element = (int(vector[1]), vector[2]) if vector else (1, ty)
    if element in ("float", "double"):
        return element[0] * lanes
    width = WIDTHS.get(element) or int(element[1:])
    if width < 32:
        lanes, width = 1, lanes * width
    letter = {1: "b", 16: "h", 32: "r", 64: "l"}.get(width)
    return letter and letter * lanes


REGISTER_TYPES = {"b": "i1", "h": "i16", "r": "i32", "l": "i64", "f": "float", "d": "double"}


def marked_module(call: Call) -> str | None:
    """The call between pieces of inline assembly that tell which register holds each of its operands."""
    before, after = "", ""
    for name, ty in operands(call):
        letters = registers_of(ty)
        if letters is None:
            return None
        own = REGISTER_TYPES[letters[0]] if space_of(ty) is None else ty
        whole = f"<{len(letters)} x {own}>"
        value = "poison"
        if name.startswith("r"):
            after += f"%{name}.all = bitcast {ty} %{name} to {whole}\n"
        for lane, letter in enumerate(letters):
            asm = f'asm sideeffect "// mark {name}.{lane} $0"'
            if name.startswith("r"):
                after += f"%{name}.{lane} = extractelement {whole} %{name}.all, i32 {lane}\n"
                after += f'call void {asm}, "{letter}"({own} %{name}.{lane})\n'
            else:
                before += f'%{name}.{lane} = call {own} {asm}, "={letter}"()\n'
                before += f"%{name}.to{lane} = insertelement {whole} {value}, {own} %{name}.{lane}, i32 {lane}\n"
                value = f"%{name}.to{lane}"
        if name.startswith("a"):
            before += f"%{name} = bitcast {whole} {value} to {ty}\n"
    body = before + call.text("r") + after
    return f'target triple = "nvptx64-nvidia-cuda"\n{call.declaration()}define void @f() {{\n{body}ret void }}\n'


def operands(call: Call) -> list[tuple[str, str]]:
    """The name and the type of each result, and of each argument that is no constant."""
    args = [(f"a{number}", ty) for number, ty in enumerate(call.params) if number not in call.constants]
    return [(f"r{number}", ty) for number, ty in enumerate(call.results)] + args


def calling_twice(call: Call, name: str, has_typed_pointers: bool) -> str:
    """A function that makes the call twice, on arguments that no optimizer knows."""
    params, loads, stores = [], "", ""
    for operand, ty in operands(call):
        address = f"{ty}* %{operand}.at" if has_typed_pointers else f"ptr %{operand}.at"
        params.append(address)
        if operand[0] == "a":
            loads = f"%{operand} = load volatile {ty}, {address}\n" + loads
        else:
            stores += f"store volatile {ty} %{operand}, {address}\nstore volatile {ty} %s{operand[1:]}, {address}\n"
    return f"define void @{name}({', '.join(params)}) {{\n{loads}{call.text('r')}{call.text('s')}{stores}ret void }}\n"


def statements(ptx: str) -> list[str]:
    """The instructions of the only function, each on one line."""
    body = re.sub(r"//.*", "", ptx[ptx.rfind("\n{\n") + 2 :]).rsplit("}", 1)[0]
    all_statements = [" ".join(statement.split()) for statement in body.split(";")]
    return [one for one in all_statements if one and one != "ret" and not one.startswith(".reg")]


@dataclass(frozen=True)
class Selection:
    processor: str
    text: str | None
    """The one instruction, if there is just one, with a name such as `<a1.0>` for each register."""


def only_instruction(ptx: str) -> str | None:
    names = {register: name for name, register in re.findall(r"// mark (\S+) (\S+)", ptx)}
    found = statements(ptx)
    if len(found) != 1 or len(names) != ptx.count("// mark"):
        return None
    text = re.sub(r"%[a-z]+\d+\b", lambda own: f"<{names[own[0]]}>" if own[0] in names else own[0], found[0])
    results = [name for name in names.values() if name.startswith("r")]
    is_whole = not re.search(r"%(r|rd|rs|p)\d", text) and all(f"<{name}>" in text for name in results)
    return text if is_whole else None


def select(call: Call) -> Selection | None:
    module = marked_module(call)
    for processor in PROCESSORS if module else []:
        version = "+ptx60" if processor == "60" else "+ptx88"
        command = [f"llc-{LLC_RELEASE}", f"-mcpu=sm_{processor}", f"-mattr={version}"]
        done = subprocess.run(command, input=module, capture_output=True, text=True, env=QUIET, check=False)
        if done.returncode == 0:
            return Selection(processor, only_instruction(done.stdout))
        if "Cannot select" not in done.stderr:
            break
    return None


@dataclass(frozen=True)
class Instruction:
    """An intrinsic as inline assembly."""

    call: Call
    processor: str
    text: str
    constraints: str
    fixed: dict[int, int]
    """The constants that chose it, by position."""

    def count_in(self, ptx: str) -> int:
        """How often the only function of `ptx` has it."""
        wanted, special_registers = words(self.text), re.findall(r"%\w+", self.text)
        same = [statement for statement in statements(ptx) if words(statement) == wanted]
        return sum(all(register in statement for register in special_registers) for statement in same)


def words(statement: str) -> set[str]:
    """The parts of its mnemonic, without the differences that mean nothing."""
    mnemonic = statement.lstrip("{} ").partition(" ")[0].rstrip(";")
    if mnemonic.startswith(("mov.", "ld.", "ldu.", "atom.")):
        mnemonic = re.sub(r"\.[busf](\d+)$", r".b\1", mnemonic)
    return set(mnemonic.split(".")) - {"relaxed", "gpu"}


def instructions_of(intrinsic: Intrinsic) -> list[Instruction]:
    signature = re.sub(r"i\d+( addrspace\(\d+\))?\*", r"ptr\1", intrinsic.signature_near(LLC_RELEASE))
    return [one for call in nvvm_calls(intrinsic, signature) for one in instructions_for(call)]


def instructions_for(call: Call) -> list[Instruction]:
    """One instruction if the constant numbers are its operands, and else one for each small value of such a number."""
    numbers = [position for position in call.constants if call.params[position] != "i1"]
    # Each number gets a value of its own, so that it is found among the operands.
    for values in ([40, 48], [128, 48], [1, 0]) if numbers else ([],):
        chosen = replace(call, constants=call.constants | dict(zip(numbers, values, strict=False)))
        if instruction := as_instruction(chosen, numbers):
            return [instruction]
    if len(numbers) != 1:
        return []
    each = [as_instruction(replace(call, constants=call.constants | {numbers[0]: value}), []) for value in range(3)]
    return [instruction for instruction in each if instruction]


def as_instruction(call: Call, numbers: list[int]) -> Instruction | None:
    """`numbers` has the positions of the constants that are to be operands."""
    selection = select(call)
    if selection is None or selection.text is None:
        return None
    text, constraints = selection.text, list[str]()
    results = [(f"r{number}", ty) for number, ty in enumerate(call.results)]
    for name, ty in results + [(f"a{number}", ty) for number, ty in enumerate(call.params)]:
        position = int(name[1:]) if name[0] == "a" else -1
        if position in numbers:
            operand = rf"(?<= )(?:{call.constants[position]}|{call.constants[position]:#x})(?=,|$)"
            if len(re.findall(operand, text)) != 1:
                return None
            text = re.sub(operand, f"${len(constraints)}", text)
            constraints.append("n")
        elif position not in call.constants:
            for lane, letter in enumerate(registers_of(ty) or ""):
                text = text.replace(f"<{name}.{lane}>", f"${len(constraints)}")
                constraints.append("=" * (name[0] == "r") + letter)
    fixed = {position: value for position, value in call.constants.items() if position not in numbers}
    return Instruction(call, selection.processor, text + ";", ",".join(constraints), fixed)


def effects_of(intrinsics: list[Intrinsic]) -> dict[str, str]:
    """`None`, `Some` or `Memory` for each name, by the attributes that its last release gives it."""
    by_release = defaultdict(list)
    for intrinsic in intrinsics:
        release = max(intrinsic.signatures)
        if calls := nvvm_calls(intrinsic, intrinsic.signatures[release]):
            by_release[release].append(calls[0] if release > 14 else calls[0].with_typed_pointers())
    effects = {}
    for release, calls in by_release.items():
        text = "".join(call.declaration() for call in calls).encode()
        for tool in "llvm-as", "llvm-dis":
            text = subprocess.run(f"{tool}-{release}", input=text, capture_output=True, check=True).stdout
        stated = {}
        for attributes, callee in re.findall(r"; Function Attrs: (.*)\ndeclare .*?(@[\w.]+)\(", text.decode()):
            stated[callee] = attributes
        for call in calls:
            attributes = stated.get(call.callee(), "")
            if "memory(none)" not in attributes and "readnone" not in attributes:
                effects[call.name] = "Memory"
            else:
                effects[call.name] = "Some" if "convergent" in attributes or not call.results else "None"
    return effects
