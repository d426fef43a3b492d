"""Structs: blocks of memory with named fields, which kernels take by reference.

A struct costs one pointer to pass and one `memcpy` to copy. Unlike a NumPy record's, its fields may
be planes, its arrays have no negative indexes to check for, and its narrow integers are read as
int64, so arithmetic on them has a single type. Only uint64 stays apart: with int64 it gives floats.
"""

import ctypes
import operator
from collections.abc import Mapping
from math import prod
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    unbox,
)
from numpy.typing import NDArray

from tilelab._core.jit import Emitter, instruction

#: A struct, or an array within one, as a kernel sees it.
Ref: TypeAlias = Any

_POINTER = cgutils.voidptr_t
_I64 = ir.IntType(64)
_CACHE_LINE = 64


def _dtype(kind: Any) -> np.dtype[Any]:
    return np.dtype(kind.dtype if hasattr(kind, "dtype") else str(kind))


def _alignment(kind: Any) -> int:
    return int(getattr(kind, "alignment", None) or _dtype(kind).itemsize)


def _round_up(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple


class _Span(types.Type):
    """A fixed-length array within a struct."""

    def __init__(self, item: Any, length: int) -> None:
        self.item, self.length = item, length
        self.dtype = np.dtype((_dtype(item), length))
        self.alignment = _alignment(item)
        super().__init__(f"{item}[{length}]")


def _field_type(spec: Any) -> Any:
    if isinstance(spec, tuple):
        item, length, *inner = spec
        return _Span(_field_type((item, *inner) if inner else item), length)
    return spec if isinstance(spec, types.Type) else from_dtype(np.dtype(spec))


class Layout(types.Type):
    """The fields of a struct, in order. `name` must be unique.

    A field is a NumPy scalar type, a `Planes`, another `Layout`, or a tuple `(field, *shape)`,
    which kernels index one axis at a time: `struct.grid[row][col]`. If no kernel ever writes
    to a struct, `constant` lets the compiler remember what it has read from its fields.
    Kernels read `statics` like fields, but they are compiled in, so `name` must tell them apart.
    """

    def __init__(
        self,
        name: str,
        fields: Mapping[str, Any],
        *,
        constant: bool = False,
        statics: Mapping[str, int] | None = None,
    ) -> None:
        self.constant, self.statics = constant, dict(statics or {})
        self.fields = {key: _field_type(spec) for key, spec in fields.items()}
        self.alignment = max(map(_alignment, self.fields.values()))
        self.offsets: dict[str, int] = {}
        end = 0
        for key, kind in self.fields.items():
            self.offsets[key] = _round_up(end, _alignment(kind))
            end = self.offsets[key] + _dtype(kind).itemsize
        self.size = _round_up(end, self.alignment)
        self.dtype = np.dtype(
            {
                "names": list(self.fields),
                "formats": [_dtype(kind) for kind in self.fields.values()],
                "offsets": list(self.offsets.values()),
                "itemsize": self.size,
            }
        )
        super().__init__(name)


def _address(memory: Any) -> int:
    """Five times as quick as `ndarray.ctypes.data`, which matters at a struct for every move."""
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


def _aligned(size: int) -> NDArray[np.uint8]:
    block = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -_address(block) % _CACHE_LINE
    return block[start : start + size]


def aligned_rows(count: int, size: int) -> NDArray[np.uint8]:
    """Zeroed memory for `count` structs of `size` bytes, one a row, each on its own cache lines."""
    stride = _round_up(size, _CACHE_LINE)
    return _aligned(count * stride).reshape(count, stride)


class Struct:
    """A struct as Python sees it: `struct["field"]` reads and writes through NumPy."""

    __slots__ = ("_fields", "_numba_type_", "address", "bytes")

    def __init__(self, layout: Layout, memory: NDArray[np.uint8] | None = None) -> None:
        """A zeroed struct, or one that lives in `memory` (a row of `aligned_rows`)."""
        self._numba_type_ = layout
        self.bytes = _aligned(layout.size) if memory is None else memory[: layout.size]
        self.address = _address(self.bytes)
        self._fields = np.frombuffer(self.bytes, layout.dtype)[0]

    @property
    def layout(self) -> Layout:
        return self._numba_type_

    def __getitem__(self, field: str) -> Any:
        return self._fields[field]

    def __setitem__(self, field: str, value: Any) -> None:
        self._fields[field] = value

    def copy(self) -> "Struct":
        return _filled(self.layout, self.bytes)

    def __reduce__(self) -> tuple[Any, ...]:
        return _filled, (self.layout, self.bytes)


def _filled(layout: Layout, content: NDArray[np.uint8]) -> Struct:
    struct = Struct(layout)
    struct.bytes[:] = content
    return struct


@register_model(Layout)
@register_model(_Span)
class _ReferenceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _POINTER)


@unbox(Layout)
def _unbox(layout: Layout, struct: Any, unboxer: Any) -> Any:
    address = unboxer.pyapi.object_getattr_string(struct, "address")
    pointer = unboxer.pyapi.long_as_voidptr(address)
    unboxer.pyapi.decref(address)
    return NativeValue(pointer)


def _read_as(kind: Any) -> Any:
    return types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind


def _load(context: Any, builder: Any, kind: Any, pointer: Any, constant: bool = False) -> Any:
    if isinstance(kind, Layout | _Span):
        return pointer
    typed = builder.bitcast(pointer, context.get_data_type(kind).as_pointer())
    stored = builder.load(typed, align=1)
    if constant:
        stored.set_metadata("invariant.load", builder.module.add_metadata([]))
    value = context.data_model_manager[kind].from_data(builder, stored)
    return context.cast(builder, value, kind, _read_as(kind))


def _store(context: Any, builder: Any, kind: Any, pointer: Any, value: Any, given: Any) -> None:
    if isinstance(kind, Layout | _Span):  # assigning a whole struct or array copies it
        cgutils.raw_memcpy(builder, pointer, value, _I64(_dtype(kind).itemsize), 1)
        return
    typed = builder.bitcast(pointer, context.get_data_type(kind).as_pointer())
    context.pack_value(builder, kind, context.cast(builder, value, given, kind), typed, align=1)


@infer_getattr
class _Fields(AttributeTemplate):
    key = Layout

    def generic_resolve(self, layout: Layout, field: str) -> Any:
        if field in layout.statics:
            return types.int64
        return _read_as(layout.fields[field]) if field in layout.fields else None


def _field_pointer(builder: Any, layout: Layout, struct: Any, field: str) -> Any:
    return builder.gep(struct, [_I64(layout.offsets[field])], inbounds=True)


@lower_getattr_generic(Layout)
def _get_field(context: Any, builder: Any, layout: Layout, struct: Any, field: str) -> Any:
    if field in layout.statics:
        return _I64(int(layout.statics[field]))
    pointer = _field_pointer(builder, layout, struct, field)
    return _load(context, builder, layout.fields[field], pointer, layout.constant)


@lower_setattr_generic(Layout)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, field: str) -> None:
    layout, given = signature.args
    pointer = _field_pointer(builder, layout, values[0], field)
    _store(context, builder, layout.fields[field], pointer, values[1], given)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        span, index = arguments
        if isinstance(span, _Span) and isinstance(index, types.Integer):
            return _read_as(span.item)(span, types.int64)
        return None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        span, index, _ = arguments
        if isinstance(span, _Span) and isinstance(index, types.Integer):
            return types.none(span, types.int64, _read_as(span.item))
        return None


def _item_pointer(context: Any, builder: Any, span: _Span, start: Any, index: Any) -> Any:
    if context.enable_boundscheck:
        outside = builder.icmp_unsigned(">=", index, _I64(span.length))
        with cgutils.if_unlikely(builder, outside):
            context.call_conv.return_user_exc(builder, IndexError, (f"index outside {span}",))
    return builder.gep(start, [builder.mul(index, _I64(_dtype(span.item).itemsize))], inbounds=True)


@lower_builtin(operator.getitem, _Span, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    span = signature.args[0]
    return _load(context, builder, span.item, _item_pointer(context, builder, span, *values))


@lower_builtin(operator.setitem, _Span, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    span, _, given = signature.args
    pointer = _item_pointer(context, builder, span, *values[:2])
    _store(context, builder, span.item, pointer, values[2], given)
    return context.get_dummy_value()


def _layout_of(example: Any) -> Any:
    return getattr(example, "instance_type", example)


@instruction
def view(source: Any, like: Any) -> tuple[Any, Emitter]:
    """See a struct, or an address, as a struct of layout `like` (or of the same as `like`)."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        is_address = isinstance(source, types.Integer)
        return builder.inttoptr(values[0], _POINTER) if is_address else values[0]

    return _layout_of(like), emit


@instruction
def row(rows: Any, index: Any, like: Any) -> tuple[Any, Emitter]:
    """See row `index` of `aligned_rows` as a struct of layout `like` (or of the same as `like`)."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(rows)(context, builder, values[0])
        at = [context.cast(builder, values[1], index, types.int64), _I64(0)]
        checked = context.enable_boundscheck
        return cgutils.get_item_pointer(context, builder, rows, array, at, boundscheck=checked)

    return _layout_of(like), emit


@instruction
def as_array(span: Any) -> tuple[Any, Emitter]:
    """See an array of numbers within a struct as a NumPy array, with all its axes."""
    shape = []
    while isinstance(span, _Span):
        shape.append(span.length)
        span = span.item
    kind, size = types.Array(span, len(shape), "C"), _dtype(span).itemsize

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        from numba.np.arrayobj import populate_array  # slow to import, and cached kernels need none

        array = context.make_array(kind)(context, builder)
        strides = [_I64(size * prod(shape[axis + 1 :])) for axis in range(len(shape))]
        data = builder.bitcast(values[0], array.data.type)
        populate_array(array, data, [*map(_I64, shape)], strides, _I64(size), None)
        return array._getvalue()

    return kind, emit


@instruction
def local(like: Any) -> tuple[Any, Emitter]:
    """An uninitialised struct on the stack, valid until the calling kernel returns."""
    layout = _layout_of(like)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        with builder.goto_entry_block():
            memory = builder.alloca(ir.ArrayType(ir.IntType(8), layout.size))
        memory.align = layout.alignment
        return builder.bitcast(memory, _POINTER)

    return layout, emit


@instruction
def copy(target: Any, source: Any, *size: Any) -> tuple[Any, Emitter]:
    """Copy a struct or array onto another that it does not overlap: all of it, or `size` bytes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        count = values[2] if size else _I64(_dtype(source).itemsize)
        cgutils.raw_memcpy(builder, values[0], values[1], count, 1)
        return context.get_dummy_value()

    return types.none, emit


@instruction
def prefetch(array: Any, index: Any) -> tuple[Any, Emitter]:
    """Start bringing an item of a NumPy array into the processor's cache."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        item = builder.gep(context.make_array(array)(context, builder, values[0]).data, values[1:])
        flag = ir.IntType(32)
        prototype = ir.FunctionType(ir.VoidType(), [_POINTER, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, prototype, "llvm.prefetch.p0")
        builder.call(hint, [builder.bitcast(item, _POINTER), flag(0), flag(3), flag(1)])
        return context.get_dummy_value()

    return types.none, emit


@instruction
def present(struct: Any) -> tuple[Any, Emitter]:
    """Whether an optional struct was given: `view(0, layout)` stands for none."""
    return types.boolean, lambda context, builder, _, values: cgutils.is_not_null(
        builder, values[0]
    )
