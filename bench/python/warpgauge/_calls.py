"""The two functions through which the worker's library calls the user's kernels."""

from __future__ import annotations

import ctypes
import inspect
import json
from dataclasses import replace
from typing import Any

from warpgauge import Unsupported, _Kernel
from warpgauge._arrays import LIBRARIES, Buffer, Library, NoDevice
from warpgauge._user_file import explained, shareable


class _Failure(Exception):
    """Its arguments are a case's status and its reason."""


class _Call:
    """A kernel with its arguments at one placement. A launch should cost no more than the call."""

    def __init__(self, kernel: _Kernel, library: Library, text: dict[str, Any]) -> None:
        self.library = library
        self.function = kernel.function
        self.inputs = [Buffer(**each) for each in text["inputs"]]
        self.output = Buffer(**text["output"])
        self.is_total = self.output.shape == [1]
        self.arguments = [*map(library.wrap, self.inputs), *text["scalars"].values()]
        names = [*(each.name for each in self.inputs), *text["scalars"]]
        self.out_place = _place_of_out(kernel, names)
        self._outputs: dict[int, Any] = {}

    def fill(self, address: int) -> None:
        if address not in self._outputs:
            self._outputs[address] = self.library.wrap(replace(self.output, data=address))
        out = self._outputs[address]
        if (place := self.out_place) == len(self.arguments):
            self.function(*self.arguments, out=out)
        else:
            self.function(*self.arguments[:place], out, *self.arguments[place:])

    def checked(self, result: Any) -> tuple[Any, int]:
        """As a dense array, with its address."""
        wanted = self.output
        if not self.library.is_array(result):
            found = "nothing" if result is None else f"a {type(result).__name__}"
            found += f" on {result.device}" if hasattr(result, "device") else ""
            raise _Failure(
                "wrong_result",
                f"It returned {found}. Return {self.library.array_name}, or fill `out`.",
            )
        dtype, shape = str(result.dtype).rpartition(".")[2], list(result.shape)
        if dtype != wanted.dtype:
            raise _Failure("wrong_result", f"It returned {dtype}, and must return {wanted.dtype}.")
        if shape != wanted.shape and not (self.is_total and shape == []):
            raise _Failure(
                "wrong_result", f"It returned the shape {shape}, and must return {wanted.shape}."
            )
        dense, address = self.library.contiguous(result)
        for each in self.inputs:
            if each.data - wanted.size_bytes < address < each.data + each.size_bytes:
                raise _Failure(
                    "wrong_result",
                    f"It returned its input `{each.name}`. Return a new array, or take `out`.",
                )
        return dense, address


def _place_of_out(kernel: _Kernel, names: list[str]) -> int | None:
    """Among the other arguments, or None for a function that returns its result."""
    try:
        signature = inspect.signature(kernel.function)
    except ValueError:  # a built-in function may have none
        return None
    others = [each for each in signature.parameters.values() if each.name != "out"]
    try:
        signature.replace(parameters=others).bind(*names)
    except TypeError:
        raise _Failure(
            "launch_error",
            f"It takes ({', '.join(signature.parameters)}), and a kernel for {kernel.operation} "
            f"is called with ({', '.join(names)}), and with `out` if it has that.",
        ) from None
    if "out" not in signature.parameters:
        return None
    return min(list(signature.parameters).index("out"), len(names))


class Calls:
    def __init__(self, kernels: list[_Kernel], worker: ctypes.CDLL) -> None:
        self._kernels = kernels
        self._worker = worker
        self._libraries: dict[str, Library] = {}
        self._calls: dict[bytes, _Call] = {}
        self._results: dict[int, tuple[_Call, Any]] = {}  # by the output that each stands for
        self._listed: list[Any] = []  # which the worker may still be reading

    def launch(self, text: bytes, output: int) -> None:
        try:
            call = self._calls.get(text) or self._prepare(text)
            # Every launch's total is checked, but only the last launch's array.
            if self._listed or not call.is_total:
                self._results.clear()
                self._listed.clear()
            if call.out_place is None:
                self._results[output] = call, call.function(*call.arguments)
            else:
                call.fill(output)
        except BaseException as error:
            self._fail(error)

    def list_returned(self) -> None:
        try:
            for output, (call, result) in self._results.items():
                dense, address = call.checked(result)
                self._listed.append(dense)
                self._worker.warpgauge_return(output, address)
        except BaseException as error:
            self._fail(error)

    def _prepare(self, text: bytes) -> _Call:
        parsed = json.loads(text)
        kernel = self._kernels[parsed["kernel"]]
        if kernel.library not in self._libraries:
            library = LIBRARIES[kernel.library]()
            if parsed["backend"] == "cuda":
                library.use(parsed["stream"])
            self._libraries[kernel.library] = library
        call = self._calls[text] = _Call(kernel, self._libraries[kernel.library], parsed)
        return call

    def _fail(self, error: BaseException) -> None:
        self._results.clear()
        if isinstance(error, _Failure):
            status, reason = error.args
        elif isinstance(error, Unsupported):
            status, reason = "unsupported", shareable(str(error)) or "The kernel refuses it."
        elif isinstance(error, NoDevice):
            status, reason = "not_run", str(error)
        else:
            lacks_memory = isinstance(error, MemoryError) or "OutOfMemory" in type(error).__name__
            status = "out_of_memory" if lacks_memory else "launch_error"
            reason = f"It raised {explained(error)}"
        self._worker.warpgauge_fail(status.encode(), reason.encode())
