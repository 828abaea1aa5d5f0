"""Importing PyTorch takes seconds, so it is done once, and each round is a fork."""

from __future__ import annotations

import ctypes
import os
import signal
import socket
import struct
import time
import warnings

REQUEST = 3
MESSAGES = 4

_PR_SET_PDEATHSIG = 1
_CUDA_ERROR_NOT_INITIALIZED = 3
_PID = struct.Struct("i")


def is_safe_to_fork() -> bool:
    """A child can use neither its parent's CUDA nor its threads, such as OpenMP's."""
    try:
        driver = ctypes.CDLL("libcuda.so.1", os.RTLD_NOLOAD)
        if driver.cuCtxGetCurrent(ctypes.byref(ctypes.c_void_p())) != _CUDA_ERROR_NOT_INITIALIZED:
            return False
    except OSError:
        pass
    # Libraries that are ready for a fork, as OpenBLAS is, stop their threads at the first one.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if (child := os.fork()) == 0:
            os._exit(0)
    os.waitpid(child, 0)
    return len(os.listdir("/proc/self/task")) == 1


def fork_for_each_request(descriptor: int) -> None:
    """Returns only in a new process, which has a request and is the command's own child."""
    with socket.socket(fileno=descriptor) as connection:
        while True:
            data, given, _, _ = socket.recv_fds(connection, _PID.size, 2)
            if not data:
                os._exit(0)
            if (middle := os.fork()) == 0:
                break
            for each in given:
                os.close(each)
            os.waitpid(middle, 0)

        is_adopted = _become_orphan() == _PID.unpack(data)[0]
        os.setpgid(0, 0)
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        connection.send(_PID.pack(os.getpid() if is_adopted else 0))
    if not is_adopted:
        os._exit(0)
    for source, target in zip(given, (REQUEST, MESSAGES)):
        os.dup2(source, target, inheritable=False)
        os.close(source)


def _become_orphan() -> int:
    """Goes on in a child whose parent has ended, and returns the process that has adopted it."""
    parent = os.getpid()
    if os.fork() != 0:
        os._exit(0)
    while os.getppid() == parent:
        time.sleep(0.0005)
    return os.getppid()
