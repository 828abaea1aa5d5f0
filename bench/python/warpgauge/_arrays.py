"""The worker's buffers as arrays of each library, with no copy."""

from __future__ import annotations

import ctypes
import importlib
import importlib.util
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

# The libraries' name for each type, its bytes, and DLPack's code for its kind.
_TYPES = {
    "i32": ("int32", 4, 0),
    "i64": ("int64", 8, 0),
    "f16": ("float16", 2, 2),
    "f32": ("float32", 4, 2),
    "f64": ("float64", 8, 2),
    "bf16": ("bfloat16", 2, 4),
}


class NoDevice(Exception):
    """The library cannot use the device, which is no fault of a kernel."""


@dataclass(frozen=True)
class Buffer:
    name: str
    type: str
    shape: list[int]
    data: int

    @property
    def dtype(self) -> str:
        return _TYPES[self.type][0]

    @property
    def size_bytes(self) -> int:
        return math.prod(self.shape) * _TYPES[self.type][1]


class Library(ABC):
    backends: ClassVar[list[str]]
    array_name: ClassVar[str]
    lacks_types: list[str]

    def use(self, stream: int) -> None:  # noqa: B027
        """Makes the GPU's stream the current one. The worker has made the GPU the current one."""

    @abstractmethod
    def wrap(self, buffer: Buffer) -> Any: ...

    @abstractmethod
    def is_array(self, value: Any) -> bool:
        """Whether it is one of this library's, on the device in use."""

    @abstractmethod
    def contiguous(self, array: Any) -> tuple[Any, int]:
        """The array itself if it is dense, or else a copy; and its address."""


class NumPy(Library):
    backends: ClassVar[list[str]] = ["cpu"]
    array_name = "a NumPy array"

    def __init__(self) -> None:
        self._numpy = importlib.import_module("numpy")
        self._numpy.seterr(all="ignore")  # some inputs are meant to overflow
        self.lacks_types = _lacks_bf16()

    def wrap(self, buffer: Buffer) -> Any:
        memory = (ctypes.c_char * buffer.size_bytes).from_address(buffer.data)
        return self._numpy.frombuffer(memory, buffer.dtype).reshape(buffer.shape)

    def is_array(self, value: Any) -> bool:
        return isinstance(value, (self._numpy.ndarray, self._numpy.generic))

    def contiguous(self, array: Any) -> tuple[Any, int]:
        array = self._numpy.ascontiguousarray(array)
        return array, array.ctypes.data


class CuPy(Library):
    backends: ClassVar[list[str]] = ["cuda"]
    array_name = "a CuPy array"

    def __init__(self) -> None:
        self._cupy = importlib.import_module("cupy")
        is_old = int(self._cupy.__version__.split(".")[0]) < 14
        self.lacks_types = ["bf16"] if is_old else _lacks_bf16()

    def use(self, stream: int) -> None:
        self._stream = self._cupy.cuda.ExternalStream(stream)
        self._stream.use()

    def wrap(self, buffer: Buffer) -> Any:
        cuda = self._cupy.cuda
        memory = cuda.UnownedMemory(buffer.data, buffer.size_bytes, None, cuda.Device().id)
        return self._cupy.ndarray(buffer.shape, buffer.dtype, cuda.MemoryPointer(memory, 0))

    def is_array(self, value: Any) -> bool:
        return isinstance(value, self._cupy.ndarray)

    def contiguous(self, array: Any) -> tuple[Any, int]:
        array = self._cupy.ascontiguousarray(array)
        return array, array.data.ptr


class _DLManagedTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.c_void_p),
        ("byte_offset", ctypes.c_uint64),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
    )


class PyTorch(Library):
    backends: ClassVar[list[str]] = ["cuda", "cpu"]
    array_name = "a tensor on the inputs' device"

    _CAPSULE_NAME = b"dltensor"
    _DL_CPU = 1
    _DL_CUDA = 2

    def __init__(self) -> None:
        self._torch = importlib.import_module("torch")
        self.lacks_types = []
        self._device = self._torch.device("cpu")
        self._described: list[_DLManagedTensor] = []  # a tensor reads its own when it is freed
        prototype = ctypes.PYFUNCTYPE(
            ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
        )
        self._new_capsule = prototype(("PyCapsule_New", ctypes.pythonapi))

    def use(self, stream: int) -> None:
        cuda = self._torch.cuda
        if not cuda.is_available():
            raise NoDevice("This PyTorch cannot use CUDA. Install a build that can.")
        self._device = self._torch.device("cuda", cuda.current_device())
        cuda.set_stream(cuda.ExternalStream(stream, self._device))

    def wrap(self, buffer: Buffer) -> Any:
        _, size_bytes, code = _TYPES[buffer.type]
        described = _DLManagedTensor(
            data=buffer.data,
            device_type=self._DL_CUDA if self._device.type == "cuda" else self._DL_CPU,
            device_id=self._device.index or 0,
            ndim=len(buffer.shape),
            code=code,
            bits=8 * size_bytes,
            lanes=1,
            shape=(ctypes.c_int64 * len(buffer.shape))(*buffer.shape),
        )
        self._described.append(described)
        capsule = self._new_capsule(ctypes.addressof(described), self._CAPSULE_NAME, None)
        return self._torch.from_dlpack(capsule)

    def is_array(self, value: Any) -> bool:
        return isinstance(value, self._torch.Tensor) and value.device == self._device

    def contiguous(self, array: Any) -> tuple[Any, int]:
        array = array.contiguous()
        return array, array.data_ptr()


def _lacks_bf16() -> list[str]:
    """NumPy and CuPy 14 know bfloat16 once ml_dtypes has been imported."""
    if importlib.util.find_spec("ml_dtypes") is None:
        return ["bf16"]
    importlib.import_module("ml_dtypes")
    return []


LIBRARIES: dict[str, type[Library]] = {"torch": PyTorch, "cupy": CuPy, "numpy": NumPy}
