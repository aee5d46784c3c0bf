"""Describes the images that a post-link tool wrote, so that those of two tools can be compared. For test-sycl."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

NAME = r'(?:[-\w.$]+|"[^"]*")'
VECTOR_MARK = r'"(?:VC|CMGenx|oclrt)\w*"(?:="[^"]*")?'
# The calls whose arguments count. tests/sycl/esimd/every_intrinsic.cpp hands its results to `keep`.
COMPARED_CALLS = ("llvm.genx.", "llvm.masked.", "llvm.fma.", "_Z4keepI")


def read_properties(path: Path) -> list[str]:
    """The headings and entries, in an order that leaves only the differences that count."""
    lines, heading, constants = [], "", 0
    for line in path.read_text().splitlines():
        if line.startswith("["):
            heading = line
        elif heading == "[SYCL/specialization constants]":
            # The runtime finds each default value by the place of its key.
            constants += 1
            line = f"#{constants} {line}"
        lines.append(line if line == heading else f"{heading} {line}")
    return sorted(lines)


def split_list(text: str) -> list[str]:
    """The items of the list that `text` starts with, up to a parenthesis that it did not open."""
    items, depth = [""], 0
    for character in text:
        depth += (character in "(<[{") - (character in ")>]}")
        if depth < 0:
            break
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items if item]


@dataclass
class Function:
    header: str
    lines: list[str]

    def origins(self) -> dict[str, str]:
        """Which values come from `argument<N>()` of every_intrinsic.cpp, as they are or through a cast or a comparison."""
        found: dict[str, str] = {}
        for line in self.lines:
            if numbered := re.match(rf"(%{NAME}) = .*@_Z8argumentILi(\d+)E", line):
                found[numbered[1]] = f"argument{numbered[2]}"
            elif step := re.match(rf"(%{NAME}) = (?:icmp ne|zext|trunc|bitcast|inttoptr) [^%]*(%{NAME})", line):
                found.update({step[1]: found[step[2]]} if step[2] in found else {})
        return found

    def needed_lines(self) -> list[str]:
        """Its lines, without the phis and the regions that only feed each other, which Intel's tool leaves."""
        pure = rf"(%{NAME}) = (?:phi|bitcast|(?:tail )?call [^@]*@llvm.genx.(?:rd|wr)region)"
        spare = {found[1]: line for line in self.lines if (found := re.match(pure, line))}
        needed = [line for line in self.lines if not re.match(pure, line)]
        for line in needed:
            needed.extend(spare.pop(value) for value in re.findall(rf"%{NAME}", line) if value in spare)
        return needed

    def operations(self) -> Iterator[str]:
        """Its calls of intrinsics with their constant arguments, and its accesses to an `argument<N>()`."""
        origins = self.origins()
        for line in self.needed_lines():
            call = re.search(rf"\bcall [^@]*@({NAME})\((.*)", line)
            if call and call[1].startswith(COMPARED_CALLS):
                operation = f"{call[1]}({', '.join(split_list(call[2]))})"
            elif access := re.search(rf"\b(?:load|store) [^!]*\) (%{NAME}), align \d+", line):
                if access[1] not in origins:
                    continue
                operation = access[0]
            else:
                continue
            operation = re.sub(r"\b(?:noundef|nonnull|zeroext|signext) ", "", operation).replace("poison", "undef")
            yield re.sub(rf"%{NAME}", lambda value: origins.get(value[0], "_"), operation)


def esimd_facts(text: str) -> list[str]:
    """What the vector back end is told of each kernel, target of a pointer and global, and the intrinsics in reach."""
    groups = dict(re.findall(r"^attributes (#\d+) = (.*)", text, re.MULTILINE))
    functions = {
        found[2]: Function(found[1], [line.strip() for line in found[3].splitlines() if "#dbg_" not in line])
        for found in re.finditer(rf"^(define [^@]*@({NAME})[^\n]*)\n(.*?)^}}", text, re.MULTILINE | re.DOTALL)
    }

    def marks(header: str) -> str:
        spelled = re.sub(r"#\d+", lambda group: groups.get(group[0], ""), header)
        return " ".join(sorted(re.findall(rf'{VECTOR_MARK}|"referenced-indirectly"|target\([^)]*\)', spelled)))

    facts = {f"!genx.kernels has {len(rows.split(','))} rows" for rows in re.findall(r"!genx.kernels = (.*)", text)}
    for name, ty, rest in re.findall(rf"^@({NAME}) = [\w ]*global (<[^>]*>|\S+)(.*)", text, re.MULTILINE):
        facts.add(f"@{name} is {ty} {marks(rest)}")
    for name, function in functions.items():
        is_start = "spir_kernel" in function.header or '"referenced-indirectly"' in marks(function.header)
        if not is_start or '"VCFunction"' not in marks(function.header):
            continue
        # The tools name the copies of this helper in their own ways.
        label = "a helper of invoke_simd" if "simd_func_call_helper" in name else f"@{name}"
        facts.add(f"{label} is {marks(function.header)}")
        reached = [name]
        for caller in reached:
            facts.update(f"{label} has {operation}" for operation in functions[caller].operations())
            callees = re.findall(rf"@({NAME})", "\n".join(functions[caller].lines))
            reached.extend(callee for callee in set(callees) if callee in functions and callee not in reached)
    return sorted(facts)
