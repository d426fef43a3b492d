"""How Python functions become machine code.

`@entry` marks a kernel that Python calls; `@inline`, `@noinline` and `@cold` mark its parts. `njit`
would optimise and assemble every part again at each level of the call tree, and once more for each
literal argument. Here a part is only translated, and its entry optimises the whole once.

No kernel allocates, recurses or holds the GIL, and all trust their input.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from copy import copy
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core import analysis, codegen, compiler, event, ir, typed_passes, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from tilelab._core.cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])

#: A function that emits LLVM instructions: (context, builder, signature, arguments) -> value.
Emitter = Callable[[Any, Any, Any, Any], Any]


def _register(function: Callable[..., Any], resolve: Callable[..., Any], emit: Emitter) -> None:
    """Let kernels call `function`. `resolve` maps argument types to a signature, or None."""

    class Template(AbstractTemplate):
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return None if keywords else resolve(*arguments)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(emit)


def instruction(function: Callable[..., tuple[Any, Emitter]]) -> Callable[..., Any]:
    """Define a primitive: `function` maps argument types to its result type and its emitter."""

    def resolve(*arguments: Any) -> Any:
        return function(*arguments)[0](*arguments)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return function(*signature.args)[1](context, builder, signature, values)

    _register(function, resolve, emit)
    return function


class _PruneStatics(FunctionPass):
    """Drops the side of `if struct.static:` that is never taken, so it is not even typed."""

    _name = "tilelab_prune_statics"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks, pruned = state.func_ir.blocks, False
        arguments = dict(zip(state.func_ir.arg_names, state.args, strict=True))
        for block in blocks.values():
            if not isinstance(branch := block.terminator, ir.Branch):
                continue
            values = {line.target.name: line.value for line in block.find_insts(ir.Assign)}
            test: Any = values.get(branch.cond.name)
            if isinstance(test, ir.Expr) and test.op == "call":  # of `bool`
                test = values.get(test.args[0].name)
            if isinstance(test, ir.Expr) and test.op == "getattr":
                statics = getattr(arguments.get(test.value.name), "statics", {})
                if test.attr in statics:
                    taken = branch.truebr if statics[test.attr] else branch.falsebr
                    block.body[-1], pruned = ir.Jump(taken, branch.loc), True
        for label in analysis.compute_cfg_from_blocks(blocks).dead_nodes() if pruned else ():
            del blocks[label]
        return pruned


register_pass(mutates_CFG=True, analysis_only=False)(_PruneStatics)


class _EntryCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(_PruneStatics, untyped_passes.FixupArgs)
        pipeline.finalize()
        return [pipeline]


class _PartLibrary(codegen.JITCodeLibrary):
    """LLVM code that is only ever linked into an entry, so is never assembled by itself."""

    def __init__(self, name: str, attributes: tuple[str, ...]) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self._attributes = attributes

    def add_ir_module(self, module: Any) -> None:
        # Once the module is parsed, Numba 0.61 would put attributes on the function's result.
        part, *_ = module.functions
        for attribute in self._attributes:
            part.attributes.add(attribute)
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _PartCompiler(compiler.CompilerBase):
    """Numba's pipeline, less the passes for what no part has: closures, array expressions, `with`.

    Each pass analyses the function afresh, even when it has nothing to do.
    """

    def define_pipelines(self) -> list[Any]:
        pipeline = PassManager("part")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            _PruneStatics,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            pipeline.add_pass(step)
        pipeline.finalize()
        return [pipeline]


@cache
def _typing_context() -> Any:
    """Numba's, but it remembers each call's type, for which Numba tries dozens of templates."""
    context = copy(shared := cpu_target.typing_context)
    known = cache(lambda function, arguments: shared.resolve_function_type(function, arguments, {}))

    def resolve(function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            return shared.resolve_function_type(function, arguments, keywords)
        return known(function, tuple(arguments))

    context.resolve_function_type = resolve
    return context


def _translate(function: Callable[..., Any], arguments: Any, attributes: tuple[str, ...]) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False
    flags.error_model = "numpy"
    flags.forceinline = "alwaysinline" in attributes
    library = _PartLibrary(function.__qualname__, attributes)
    translator = _PartCompiler(
        _typing_context(), cpu_target.target_context, library, arguments, None, flags, {}
    )
    result = translator.compile_extra(function)
    library.finalize()
    return result


def _part(function: F, *attributes: str) -> F:
    translated: dict[Any, Any] = {}

    def resolve(*arguments: Any) -> Any:
        arguments = tuple(types.unliteral(argument) for argument in arguments)
        if arguments not in translated:
            translated[arguments] = _translate(function, arguments, attributes)
        return translated[arguments].signature

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = translated[signature.args]
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, values)

    _register(function, resolve, emit)
    return function


def inline(function: F) -> F:
    """A part that is copied into each caller. Only kernels may call it, by position."""
    return _part(function, "alwaysinline")


def noinline(function: F) -> F:
    """A part that stays one function: for large work with several callers."""
    return _part(function, "noinline")


def cold(function: F) -> F:
    """A part that is seldom called, so its callers keep their registers for the usual path."""
    return _part(function, "noinline", "cold")


def entry(function: F) -> F:
    """A kernel that Python calls. It compiles on first use, and is cached on disk."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
    dispatcher = numba.njit(pipeline_class=_EntryCompiler, **options)(function)
    if function.__module__.startswith("tilelab."):
        dispatcher._cache = KernelCache(function)
    return cast(F, dispatcher)


@cache
def address_of(entry_point: Any, arguments: tuple[Any, ...]) -> int:
    """Compile an entry for these argument types, and return where its code starts."""
    entry_point.compile(arguments)
    result = entry_point.overloads[arguments]
    if types.unliteral(result.signature.return_type) != types.int64:
        raise TypeError(f"{entry_point.__name__} must return an int64 to be called by address")
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def emit_call(context: Any, builder: Any, address: Any, kinds: Any, values: Any) -> Any:
    """For emitters: call the entry at an address, with arguments of these types."""
    convention = context.call_conv
    target = builder.inttoptr(
        address, convention.get_function_type(types.int64, kinds).as_pointer()
    )
    status, result = convention.call_function(builder, target, types.int64, kinds, values)
    with builder.if_then(status.is_error, likely=False):
        convention.return_status_propagate(builder, status)
    return result


@instruction
def call(address: Any, *given: Any) -> tuple[Any, Emitter]:
    """Call the entry at `address_of`, with just the types that it was compiled for.

    The caller's code does not hold the entry's, so either compiles without the other.
    """
    kinds = tuple(map(types.unliteral, given))
    return types.int64, lambda context, builder, _, values: emit_call(
        context, builder, values[0], kinds, values[1:]
    )


def llvm_of(entry_point: Any, arguments: tuple[Any, ...]) -> tuple[str, str]:
    """An entry's name in LLVM, and its code with all its parts, before any is inlined.

    Nothing in it is yet fitted to this processor, so it can be compiled for others.
    """
    with global_compiler_lock:
        cpu_target.target_context.refresh()
        result = _translate(entry_point.py_func, arguments, ())
        return result.fndesc.llvm_func_name, result.library.get_llvm_str()


class _Announcer(event.Listener):
    def __init__(self, announce: Callable[[], AbstractContextManager[Any]]) -> None:
        self._announce = announce
        self._depth = 0
        self._open = ExitStack()

    def on_start(self, _: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            self._open.enter_context(self._announce())

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._open.close()


@contextmanager
def announcing(announce: Callable[[], AbstractContextManager[Any]]) -> Iterator[None]:
    """Within this block, every compilation on any thread runs inside `announce()`."""
    with event.install_listener("numba:compile", _Announcer(announce)):
        yield
