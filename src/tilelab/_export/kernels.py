"""Compiling kernels for another platform, from the LLVM code that Numba makes of them."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from llvmlite import binding, ir

from tilelab._core.cache import cached
from tilelab._core.jit import llvm_of
from tilelab._core.kernel_table import signature_of
from tilelab._engine.base import Engine
from tilelab._errors import TilelabError
from tilelab._export.platforms import WASM, Platform
from tilelab._search.bots import SIGNATURE, hint_move

#: Those that runtime/tilelab.c calls, and those that the hint's bots and the kernels do.
CALLED_SLOTS = "start", "legal", "play", "encode", "end_of", "look", "narrate"
_OTHER_SLOTS = "resample_hidden", "rate", "value", "deal"

#: It only steers the choice of instructions on the host.
_FENCE = re.compile(r"(?m)^declare (<\d+ x float>) @llvm\.arithmetic\.fence(\S+)\(.*$")
_WIDE_MASK = re.compile(r"(?m)^  %([\w.]+) = bitcast <(32|64) x i1> (\S+) to i\d+.*$")


class Kernel(NamedTuple):
    entry: Any
    arguments: tuple[Any, ...]

    @property
    def unit(self) -> tuple[str, str]:
        """Its package and its layout of rules. Such kernels share parts, so compile together."""
        return self.entry.py_func.__module__.split(".")[1], re.sub(
            r"\W+", "_", self.arguments[0].name
        )

    @property
    def symbol(self) -> str:
        return f"{self.unit[1]}_{self.entry.__name__}"


HINT = Kernel(hint_move, SIGNATURE)


def kernels_of(engine: Engine) -> dict[str, Kernel]:
    """By slot."""
    return {
        slot: Kernel(engine.kernels[slot], signature_of(slot, engine.rules.layout, engine.layout))
        for slot in (*CALLED_SLOTS, *_OTHER_SLOTS)
        if slot in engine.kernels
    }


def _machine(platform: Platform) -> Any:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    try:
        target = binding.Target.from_triple(platform.triple)
    except RuntimeError:
        raise TilelabError(f"this llvmlite cannot compile for {platform.triple}") from None
    relocation = "static" if platform.triple.startswith("wasm") else "pic"
    return target.create_target_machine(platform.cpu, platform.features, 3, relocation, "default")


def _code_of(kernel: Kernel) -> str:
    name, text = llvm_of(kernel.entry, kernel.arguments)
    text = re.sub(rf'@"?{re.escape(name)}"?\(', f"@{kernel.symbol}(", text)
    text = _FENCE.sub(r"define linkonce_odr \1 @unfenced\2(\1 %x) alwaysinline { ret \1 %x }", text)
    return text.replace("@llvm.arithmetic.fence", "@unfenced")


def _without_wide_masks(module: Any) -> Any:
    """LLVM 22 aborts in WebAssembly where it makes a number of 32 comparisons, a bit for each."""
    declared = {}

    def summed(found: re.Match[str]) -> str:
        name, lanes, mask = found.groups()
        vector, function = f"<{lanes} x i{lanes}>", f"@llvm.vector.reduce.or.v{lanes}i{lanes}"
        declared[function] = f"declare i{lanes} {function}({vector})\n"
        bits = ", ".join(f"i{lanes} {1 << lane}" for lane in range(int(lanes)))
        chosen = f"select <{lanes} x i1> {mask}, {vector} <{bits}>, {vector} zeroinitializer"
        return f"%bits.{name} = {chosen}\n%{name} = call i{lanes} {function}({vector} %bits.{name})"

    text = _WIDE_MASK.sub(summed, before := str(module))
    text += "".join(line for function, line in declared.items() if function not in before)
    return binding.parse_assembly(text, binding.create_context()) if declared else module


def _compiled(kernels: Sequence[Kernel], platform: Platform) -> bytes:
    machine, context = _machine(platform), binding.create_context()
    whole, *others = (binding.parse_assembly(_code_of(kernel), context) for kernel in kernels)
    for module in others:
        whole.link_in(module)
    whole.triple, whole.data_layout = machine.triple, str(machine.target_data)
    symbols = {kernel.symbol for kernel in kernels}
    for value in (*whole.functions, *whole.global_variables):
        if value.name in symbols:
            value.visibility = "hidden"
        elif not value.is_declaration:
            value.linkage = "internal"
    builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(2))
    builder.getModulePassManager().run(whole, builder)
    return bytes(machine.emit_object(_without_wide_masks(whole) if platform is WASM else whole))


def object_of(kernels: Sequence[Kernel], platform: Platform) -> bytes:
    """An object file with the kernels of one unit. It is cached."""
    key = sorted(kernel.symbol for kernel in kernels), platform, Path(__file__).read_bytes()
    return cached(kernels[0].unit[0], key, partial(_compiled, kernels, platform))


def data_object(symbol: str, data: bytes, platform: Platform) -> bytes:
    """An object file with one constant."""
    module, content = ir.Module(), ir.ArrayType(ir.IntType(8), len(data))(bytearray(data))
    constant = ir.GlobalVariable(module, content.type, symbol)
    constant.initializer, constant.global_constant, constant.align = content, True, 64
    machine = _machine(platform)
    parsed = binding.parse_assembly(str(module))
    parsed.triple, parsed.data_layout = machine.triple, str(machine.target_data)
    parsed.get_global_variable(symbol).visibility = "hidden"
    return bytes(machine.emit_object(parsed))
