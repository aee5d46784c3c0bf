"""Builds a module with llvmlite, and prints what is left of it once only `main` matters."""

import sys

from llvmlite import ir

import llpost


def build() -> str:
    module = ir.Module("example")
    number = ir.IntType(32)
    square, unused, main = (
        ir.Function(module, ir.FunctionType(number, [number]), name) for name in ("square", "unused", "main")
    )

    builder = ir.IRBuilder(square.append_basic_block())
    builder.ret(builder.mul(square.args[0], square.args[0]))
    for caller in (unused, main):
        builder = ir.IRBuilder(caller.append_basic_block())
        builder.ret(builder.call(square, caller.args))
    return str(module)


if __name__ == "__main__":
    pruned, report = llpost.Source(build()).run("dce", options=llpost.Options(keep=["main"]))
    print(report.passes[0].summary, file=sys.stderr)
    sys.stdout.buffer.write(bytes(pruned))
