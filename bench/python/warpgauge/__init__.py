"""Marks Python functions as kernels, for the `warpgauge` command to check and time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

__all__ = ["Unsupported", "kernel"]

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Unsupported(Exception):
    """Raised by a kernel to refuse a case. The message is the reason in the report."""


@dataclass(frozen=True)
class _Kernel:
    function: Callable[..., Any]
    operation: str
    name: str
    types: list[str]
    library: str
    deterministic: bool
    batch_invariant: bool


_kernels: list[_Kernel] = []


def kernel(
    operation: str,
    *,
    name: str | None = None,
    types: Sequence[str] | None = None,
    library: Literal["torch", "cupy", "numpy"] = "torch",
    deterministic: bool = False,
    batch_invariant: bool = False,
) -> Callable[[_Function], _Function]:
    """Registers a function as a variant of a built-in operation, and leaves it as it is.

    The function gets the operation's inputs and then its scalars, by position, as arrays of
    `library`. It returns the result, or takes a parameter `out` and fills that. `types` lists
    names such as "f32" and "bf16", and is by default all that the operation has. `deterministic`
    and `batch_invariant` are promises about the result's bits, and are checked.
    """
    if not isinstance(operation, str):
        raise TypeError('name the operation, as in @warpgauge.kernel("softmax")')
    if library not in ("torch", "cupy", "numpy"):
        raise ValueError(f'library must be "torch", "cupy" or "numpy", and is {library!r}')
    listed = [_type_name(each) for each in ([types] if isinstance(types, str) else types or [])]

    def register(function: _Function) -> _Function:
        if hasattr(function, "warmup") and hasattr(function, "run"):
            raise TypeError("a Triton kernel needs a grid, so mark the function that launches it")
        own_name = name if name is not None else getattr(function, "__name__", "<lambda>")
        if own_name == "<lambda>":
            raise TypeError("a kernel without a name of its own needs name=")
        promises = bool(deterministic), bool(batch_invariant)
        _kernels.append(_Kernel(function, operation, str(own_name), listed, library, *promises))
        return function

    return register


def _type_name(given: object) -> str:
    """Also takes the libraries' own types and names, such as torch.bfloat16 and "float32"."""
    text = str(getattr(given, "__name__", given)).rpartition(".")[2].lower()
    return text.replace("float", "f").replace("fp", "f").replace("int", "i")
