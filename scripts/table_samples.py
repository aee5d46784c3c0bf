"""For `check-tables` and `sweep-tables`: a piece of IR for each row of the tables, and what its bitcode must hold."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Row:
    """A line of `print_tables.rs`."""

    table: str
    word: str
    first: int
    last: int
    code: int | None = None
    place: str = ""
    syntax: str = ""
    is_on_floats: bool = False
    record_since: int | None = None
    operand: int | None = None
    old_operand: int | None = None
    absent: int = 0
    is_always_printed: bool = False
    metadata_since: int = 0

    def is_in(self, release: int) -> bool:
        return self.first <= release <= self.last

    def nowhere(self, place: str) -> "Row":
        """The row for a place in which the tables give this word to no release."""
        return replace(self, place=place, first=0, last=0)

    def __str__(self) -> str:
        return f"the {self.table} `{self.word}`" + (f" at {self.place}" if self.place else "")


@dataclass(frozen=True)
class Record:
    code: int
    operands: list[int]


class Holder(Enum):
    """The records of bitcode in which a sample's numbers can be seen."""

    NONE = auto()
    FIRST_INSTRUCTION = auto()
    FUNCTION = auto()
    ATTRIBUTE_GROUP = auto()
    # The whole table of types.
    TYPES = auto()
    # Each sample adds two nodes to `!named`, and gets both records.
    NODE_PAIR = auto()


@dataclass(frozen=True)
class Sample:
    row: Row
    # `$` stands for a number that no other sample has, and `PTR` for a pointer to `i32`.
    text: str
    # What llvm-dis must print. A release that reads an old word and turns it into another does not have the word.
    echo: str = ""
    holder: Holder = Holder.NONE
    has_right_numbers: Callable[[list[Record]], bool] = lambda _: True
    needs_verifier: bool = False
    # Whether it needs a module to itself, since its records cannot be told from those of others.
    is_alone: bool = False


def read_tables() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        tables = shutil.copytree(SCRIPTS.parent / "src/llvm", Path(folder) / "llvm")
        # Only the intrinsics need other crates, and `list-intrinsics` checks them.
        (tables / "intrinsics/mod.rs").write_text("")
        source, program = shutil.copy(SCRIPTS / "print_tables.rs", folder), Path(folder) / "print_tables"
        subprocess.run(["rustc", "--edition=2024", "-o", program, source], check=True)
        lines = subprocess.run([program], check=True, capture_output=True, text=True).stdout.splitlines()
    return [Row(**json.loads(line)) for line in lines]


PRELUDE = """
@g = external global i32
!0 = !{}
!1 = distinct !{}
"""

INSTRUCTIONS = {
    "ret": "ret void",
    "br": "br label %next\nnext:",
    "switch": "switch i32 %i, label %next []\nnext:",
    "indirectbr": "indirectbr PTR %p, [label %next]\nnext:",
    "invoke": "invoke void undef() to label %next unwind label %next\nnext:",
    "callbr": 'callbr void asm "", ""() to label %next []\nnext:',
    "resume": "resume i32 %i",
    "catchswitch": "catchswitch within none [label %next] unwind to caller\nnext:",
    "catchret": "%pad = catchpad within %switch []\ncatchret from %pad to label %next\n"
    "next: %switch = catchswitch within none [label %next] unwind to caller",
    "cleanupret": "%pad = cleanuppad within none []\ncleanupret from %pad unwind to caller",
    "catchpad": "catchpad within %switch []\nunreachable\n"
    "next: %switch = catchswitch within none [label %next] unwind to caller",
    "cleanuppad": "cleanuppad within none []",
    "landingpad": "landingpad i32 FLAG catch PTR null",
    "unreachable": "unreachable",
    "icmp": "icmp FLAG eq i32 %i, %i",
    "fcmp": "fcmp FLAG oeq float %f, %f",
    "fneg": "fneg FLAG float %f",
    "freeze": "freeze FLAG i32 %i",
    "select": "select FLAG i1 true, float %f, float %f",
    "extractelement": "extractelement <2 x i32> undef, i32 %i",
    "insertelement": "insertelement <2 x i32> undef, i32 %i, i32 %i",
    "shufflevector": "shufflevector <2 x i32> undef, <2 x i32> undef, <2 x i32> undef",
    "extractvalue": "extractvalue { i32 } undef, 0",
    "insertvalue": "insertvalue { i32 } undef, i32 %i, 0",
    "phi": "phi FLAG float [ %f, %entry ]",
    "call": "call FLAG float undef()",
    "asm": 'call void asm FLAG "", ""()',
    "va_arg": "va_arg PTR %p, i32",
    "alloca": "alloca FLAG PTR",
    "load": "load FLAG i32, PTR %p",
    "store": "store FLAG i32 %i, PTR %p",
    "fence": "fence seq_cst",
    "cmpxchg": "cmpxchg FLAG PTR %p, i32 %i, i32 %i seq_cst seq_cst",
    "atomicrmw": "atomicrmw FLAG add PTR %p, i32 %i seq_cst",
    "getelementptr": "getelementptr FLAG i32, PTR %p, i32 %i",
}

# The type of each cast's operand, and that of its result.
CASTS = {
    "trunc": ("i32", "i8"),
    "zext": ("i32", "i64"),
    "sext": ("i32", "i64"),
    "fptoui": ("float", "i32"),
    "fptosi": ("float", "i32"),
    "uitofp": ("i32", "float"),
    "sitofp": ("i32", "float"),
    "fptrunc": ("float", "half"),
    "fpext": ("float", "double"),
    "ptrtoint": ("PTR", "i64"),
    "ptrtoaddr": ("PTR", "i64"),
    "inttoptr": ("i32", "PTR"),
    "bitcast": ("i32", "float"),
    "addrspacecast": ("PTR", "FAR_PTR"),
}
PARAMETERS = {"i32": "%i", "float": "%f", "PTR": "%p"}

CONSTANTS = {
    "icmp": "i1 icmp eq (i32 1, i32 1)",
    "fcmp": "i1 fcmp oeq (float 1.0, float 1.0)",
    "fneg": "float fneg (float 1.0)",
    "select": "i32 select (i1 true, i32 1, i32 2)",
    "extractelement": "i32 extractelement (<2 x i32> undef, i32 0)",
    "insertelement": "<2 x i32> insertelement (<2 x i32> undef, i32 0, i32 0)",
    "shufflevector": "<2 x i32> shufflevector (<2 x i32> undef, <2 x i32> undef, <2 x i32> undef)",
    "extractvalue": "i32 extractvalue ({ i32 } undef, 0)",
    "insertvalue": "{ i32 } insertvalue ({ i32 } undef, i32 1, 0)",
    "getelementptr": "PTR getelementptr (i32, PTR @g, i32 1)",
    "splat": "<2 x i32> splat (i32 1)",
    "ptrauth": "PTR ptrauth (PTR @g, i32 0)",
}

# The operand of an instruction's record that holds its flags, where that is not the last.
FLAG_OPERANDS = {"getelementptr": 0, "call": 2}


def operand_is(position: int, value: int | None) -> Callable[[list[Record]], bool]:
    return lambda records: records[0].operands[position] == value


def has_bit(position: int, bit: int) -> Callable[[list[Record]], bool]:
    return lambda records: records[0].operands[position] >> bit & 1 == 1


def function(body: str) -> str:
    return f"define void @f$(i32 %i, float %f, PTR %p, FLOAT_PTR %q) {{\nentry:\n{body}\nunreachable\n}}"


def instruction(opcode: Row) -> str:
    """An instruction, with `FLAG` where a flag would stand."""
    if opcode.word in CASTS:
        source, result = CASTS[opcode.word]
        return f"{opcode.word} FLAG {source} {PARAMETERS[source]} to {result}"
    if opcode.syntax == "Binary" and opcode.word not in INSTRUCTIONS:
        return f"{opcode.word} FLAG " + ("float %f, %f" if opcode.is_on_floats else "i32 %i, %i")
    return INSTRUCTIONS[opcode.word]


def instruction_sample(row: Row) -> Sample:
    sample = Sample(row, function(instruction(row).replace("FLAG ", "")), echo=row.word)
    if row.code is None:
        return sample
    return replace(sample, holder=Holder.FIRST_INSTRUCTION, has_right_numbers=operand_is(2, row.code))


def constant_sample(row: Row) -> Sample:
    if row.word in CONSTANTS:
        constant = CONSTANTS[row.word]
    elif row.word in CASTS:
        source, result = CASTS[row.word]
        constant = f"{result} {row.word} ({source} undef to {result})"
    else:
        ty = "float" if row.is_on_floats else "i32"
        constant = f"{ty} {row.word} ({ty} undef, {ty} undef)"
    return Sample(row, f"@c$ = global {constant}")


def flag_sample(row: Row, opcodes: dict[str, Row]) -> Sample:
    text = INSTRUCTIONS["asm"] if row.place == "asm" else instruction(opcodes[row.place])
    if row.word == "elementwise":
        text = text.replace("i32 %i seq_cst", "<2 x i32> undef monotonic")
    sample = Sample(row, function(text.replace("FLAG", row.word)), echo=row.word)
    if row.code is None or row.place == "asm":
        return sample
    has_right_bit = has_bit(FLAG_OPERANDS.get(row.place, -1), row.code)
    return replace(sample, holder=Holder.FIRST_INSTRUCTION, has_right_numbers=has_right_bit)


def atomic_sample(row: Row) -> Sample:
    operands = "FLOAT_PTR %q, float %f" if row.is_on_floats else "PTR %p, i32 %i"
    text = function(f"atomicrmw {row.word} {operands} seq_cst")
    return Sample(row, text, row.word, Holder.FIRST_INSTRUCTION, operand_is(2, row.code))


def type_sample(row: Row) -> Sample:
    text = "declare void @f$()" if row.word == "void" else f"declare void @f$({row.word})"
    if row.word == "label":
        text = "define void @f$() {\nentry: br label %entry\n}"
    return Sample(
        row, text, row.word, Holder.TYPES, lambda records: any(own.code == row.code for own in records), is_alone=True
    )


def convention_sample(row: Row) -> Sample:
    echo = "" if row.word == "ccc" else row.word
    return Sample(row, f"declare {row.word} void @f$()", echo, Holder.FUNCTION, operand_is(3, row.code))


ARGUMENTS = {
    "None": "",
    "Int": "(8)",
    "AllocSize": "(0)",
    "VScaleRange": "(1,2)",
    "UnwindTable": "",
    "AllocKinds": '("alloc")',
    "FpClasses": "(nan)",
    "Captures": "(none)",
    "Type": "(i32)",
    "Memory": "(read)",
    "Range": "(i32 0, 10)",
    "RangeList": "((0, 4))",
    "OptionalBytes": "",
    "DenormalModes": "(preservesign)",
}
# Before these releases, the word stands without its type.
TYPE_ARGUMENT_SINCE = {"byval": 9, "sret": 12, "inalloca": 13}
VALUE_TYPES = {"signext": "i32", "zeroext": "i32", "noext": "i32", "allocalign": "i32", "range": "i32"}
VALUE_TYPES["nofpclass"] = "float"
# Only Intel's compilers have these.
NOT_UPSTREAM = {"alwaysinline_recursive", "inlinehint_recursive"}


def attribute_sample(row: Row, release: int) -> Sample:
    attribute = row.word + ARGUMENTS[row.syntax]
    if row.word == "align":
        attribute = "align 8"
    elif release < TYPE_ARGUMENT_SINCE.get(row.word, 0):
        attribute = row.word
    ty = VALUE_TYPES.get(row.word, "PTR")
    if row.word == "inrange" and release < 19:
        text = "@c$ = global PTR getelementptr (i32, PTR @g, inrange i32 1)"
    elif row.word == "inrange":
        text = "@c$ = global PTR getelementptr inrange(0, 4) (i32, PTR @g, i32 1)"
    elif (row.word, row.place) == ("builtin", "Function"):
        text = function("call void undef() builtin")
    elif row.place == "Operand":
        text = function(f"landingpad i32 {row.word} " + ("PTR null" if row.word == "catch" else "[0 x PTR] undef"))
    else:
        text = {
            "Function": f"declare void @f$(i32) {attribute}",
            "Param": f"declare void @f$({ty} {attribute})",
            "Result": f"declare {attribute} {ty} @f$()",
            "Variable": f"@v$ = global i32 0, {attribute}",
        }[row.place]
    # LLVM writes this one to bitcode, but cannot read it from there.
    echo = "" if row.word == "hybrid_patchable" else row.word
    if row.code is None or row.place == "Variable":
        return Sample(row, text, echo)
    return Sample(row, text, echo, Holder.ATTRIBUTE_GROUP, operand_is(3, row.code), is_alone=row.word == "builtin")


# The fields that a node needs although they are not always printed.
ALSO_NEEDED = {
    "DISubrange": ["count"],
    "DIGlobalVariable": ["name"],
    "DISubprogram": ["type"],
    "DIFile": ["checksumkind", "checksum"],
}


class DebugSamples:
    """A field's sample is a pair of nodes that differ in that field alone, so their records differ in its operand."""

    def __init__(self, rows: list[Row], release: int) -> None:
        self.release = release
        self.nodes = {row.word: row for row in rows if row.table == "node"}
        self.fields = [row for row in rows if row.table == "field"]
        self.enumerators = [row for row in rows if row.table == "enumerator"]
        self.tags = [row for row in rows if row.table == "tag"]

    def enumerators_of(self, field: Row) -> list[Row]:
        return [row for row in self.enumerators if row.place == f"{field.place}.{field.word}"]

    def values(self, field: Row) -> list[str]:
        """Two values of a field. The second is not its default."""
        if field.syntax == "Enum":
            rows = [row for row in self.enumerators_of(field) if row.code != field.absent]
            words = [row.word for row in rows if row.is_in(self.release)] or [row.word for row in rows]
            return [words[0], words[:2][-1]]
        if field.word == "operands":
            return ["{}", "{!0}"]
        if field.syntax == "Bool":
            return ["true", "false"] if field.absent else ["false", "true"]
        return {"Node": ["!0", "!1"], "Text": ['"a"', '"b"']}.get(field.syntax, ["1", "2"])

    def needed_fields(self, kind: str, tested: str) -> dict[str, str]:
        fields = [field for field in self.fields if field.place == kind and field.is_in(self.release)]
        needed = [field for field in fields if field.is_always_printed or field.word in ALSO_NEEDED.get(kind, [])]
        values = {field.word: self.values(field)[0] for field in needed}
        # A compile unit names its language in one of two ways.
        if kind == "DICompileUnit":
            values.pop("language" if tested.startswith("sourceLanguage") else "sourceLanguageName", None)
        if tested.startswith("ptrAuth"):
            values |= {"tag": "DW_TAG_LLVM_ptrauth_type", "ptrAuthKey": "1"}
        return values

    def pair(self, kind: str, name: str = "", value: str = "") -> str:
        plain = self.needed_fields(kind, name)
        changed = plain | ({name: value} if name else {})
        distinct = "" if kind == "DIExpression" else "distinct "
        bodies = [", ".join(f"{key}: {value}" for key, value in fields.items()) for fields in (plain, changed)]
        return f"!$0 = {distinct}!{kind}({bodies[0]})\n!$1 = {distinct}!{kind}({bodies[1]})\n!named = !{{!$0, !$1}}"

    def operand_of(self, field: Row) -> int | None:
        record_since = self.nodes[field.place].record_since
        return field.operand if record_since is not None and self.release >= record_since else field.old_operand

    def node_sample(self, node: Row) -> Sample:
        if node.word == "DIArgList":
            return Sample(node, function("call void undef(metadata !DIArgList(i32 %i))"))
        return Sample(node, self.pair(node.word), "", Holder.NODE_PAIR, lambda records: records[0].code == node.code)

    def field_sample(self, field: Row) -> Sample:
        operand = self.operand_of(field)
        if field.word in ("setter", "getter") and self.release < 22:
            # The parser of text mistakes these two for each other.
            operand = None

        def differs_there(records: list[Record]) -> bool:
            if operand is None:
                return True
            plain, changed = (record.operands[operand : operand + 1] for record in records)
            return plain != changed

        return Sample(
            field, self.pair(field.place, field.word, self.values(field)[1]), "", Holder.NODE_PAIR, differs_there
        )

    def enumerator_sample(self, field: Row, enumerator: Row) -> Sample:
        operand = self.operand_of(field)

        def has_its_number(records: list[Record]) -> bool:
            # The highest bit tells the two kinds of languages apart.
            return operand is None or records[1].operands[operand] & ~(1 << 63) == enumerator.code

        row = replace(enumerator, first=max(enumerator.first, field.first), last=min(enumerator.last, field.last))
        return Sample(row, self.pair(field.place, field.word, row.word), "", Holder.NODE_PAIR, has_its_number)

    def all(self) -> Iterator[Sample]:
        yield from map(self.node_sample, self.nodes.values())
        # Several fields share an enumeration, which is tried in the first that has an operand.
        tried = set()
        for field in self.fields:
            if not self.nodes[field.place].is_in(self.release):
                continue
            yield self.field_sample(field)
            if field.syntax == "NumberOrNode":
                row = replace(field, table="node in the field", first=max(field.first, field.metadata_since))
                yield Sample(row, self.pair(field.place, field.word, "!0"))
            if field.is_in(self.release) and (field.operand or field.old_operand):
                for enumerator in self.enumerators_of(field):
                    if enumerator.word not in tried:
                        tried.add(enumerator.word)
                        yield self.enumerator_sample(field, enumerator)
        for tag in self.tags:
            base = ", baseType: null" if tag.place == "DIDerivedType" else ""
            flags = ", flags: DIFlagStaticMember" if tag.word == "DW_TAG_variable" else ""
            text = f"!$0 = !{tag.place}(tag: {tag.word}{base}{flags})\n!named = !{{!$0}}"
            yield Sample(tag, text, needs_verifier=True)


def unlisted_places(rows: list[Row]) -> Iterator[Row]:
    """Flags on the opcodes that the tables do not give them, and attributes in such places."""
    flags = [row for row in rows if row.table == "flag"]
    places = {row.word for row in rows if row.table == "instruction" and "FLAG" in instruction(row)} | {"asm"}
    # Each of these takes a process, so one flag stands for all that have the same opcodes.
    by_opcodes = {frozenset(other.place for other in flags if other.word == row.word): row for row in flags}
    for opcodes, row in by_opcodes.items():
        yield from map(row.nowhere, sorted(places - opcodes))

    # `align` after a function's parameters is no attribute, but the function's alignment.
    attributes = [row for row in rows if row.table == "attribute" and row.code is not None and row.word != "align"]
    for row in {row.word: row for row in attributes}.values():
        places = {other.place for other in attributes if other.word == row.word}
        yield from map(row.nowhere, sorted({"Function", "Param", "Result"} - places))


def samples(rows: list[Row], release: int) -> Iterator[Sample]:
    opcodes = {row.word: row for row in rows if row.table == "instruction"}
    makers: dict[str, Callable[[Row], Sample]] = {
        "instruction": instruction_sample,
        "constant": constant_sample,
        "flag": lambda row: flag_sample(row, opcodes),
        "atomic": atomic_sample,
        "type": type_sample,
        "convention": convention_sample,
        "attribute": lambda row: attribute_sample(row, release),
    }
    for row in rows:
        if row.table in makers and row.word not in NOT_UPSTREAM:
            yield makers[row.table](row)
    yield from DebugSamples(rows, release).all()


def module_text(batch: list[Sample], release: int) -> str:
    text = PRELUDE + "\n".join(sample.text.replace("$", str(number)) for number, sample in enumerate(batch, 1))
    typed = {"FAR_PTR": "i32 addrspace(1)*", "FLOAT_PTR": "float*", "PTR": "i32*"}
    opaque = {"FAR_PTR": "ptr addrspace(1)", "FLOAT_PTR": "ptr", "PTR": "ptr"}
    for placeholder, ty in (typed if release < 15 else opaque).items():
        text = text.replace(placeholder, ty)
    return text + "\n"
