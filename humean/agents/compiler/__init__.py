"""Turns the scalar methods of rules, tasks and selections into cached machine code, or runs them as plain Python."""

from humean.agents.compiler.cache import cached
from humean.agents.compiler.kernels import Call, Kernel, invoke
from humean.agents.compiler.layout import Layout
from humean.agents.compiler.loops import VECTOR_WIDTH, hint
from humean.agents.compiler.pointers import MOST_ON_STACK, add_atomically, copy, peek, scratch, shifted
from humean.agents.compiler.records import Bytes, Floats, Ints, Keys, Record, Smalls
from humean.agents.compiler.rows import Row, row
from humean.agents.compiler.tuples import compiled_methods
from humean.agents.compiler.views import STREAM_SIZE, erase, look, stream, view_type
from humean.agents.compiler.windows import close, opened

__all__ = [
    "MOST_ON_STACK",
    "STREAM_SIZE",
    "VECTOR_WIDTH",
    "Bytes",
    "Call",
    "Floats",
    "Ints",
    "Kernel",
    "Keys",
    "Layout",
    "Record",
    "Row",
    "Smalls",
    "add_atomically",
    "cached",
    "close",
    "compiled_methods",
    "copy",
    "erase",
    "hint",
    "invoke",
    "look",
    "opened",
    "peek",
    "row",
    "scratch",
    "shifted",
    "stream",
    "view_type",
]
