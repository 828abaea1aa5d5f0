"""Answers one request of the command, with the kernels of a user's file."""

from __future__ import annotations

import ctypes
import gc
import json
import os
import sys
from typing import NoReturn

from warpgauge import _kernels
from warpgauge._calls import Calls
from warpgauge._forks import MESSAGES, REQUEST, fork_for_each_request, is_safe_to_fork
from warpgauge._user_file import BadFile, import_user_file


def main(library_path: str, file: str, forks: str = "") -> NoReturn:
    for descriptor in (REQUEST, MESSAGES):
        os.set_inheritable(descriptor, False)
    connection = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    description, problem = "", ""
    try:
        description = json.dumps(import_user_file(file))
    except BadFile as error:
        problem = str(error)
    _flush()
    gc.freeze()  # or a collection in a timed call would walk through all of PyTorch
    if forks:
        if not problem and not is_safe_to_fork():
            os._exit(0)
        fork_for_each_request(connection)
    if problem:
        os.write(MESSAGES, json.dumps({"error": problem}, ensure_ascii=False).encode() + b"\n")
        os._exit(2)

    library = ctypes.CDLL(library_path)
    library.warpgauge_return.argtypes = [ctypes.c_void_p, ctypes.c_void_p]
    calls = Calls(_kernels, library)
    code = library.warpgauge_serve(
        description.encode(),
        ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p)(calls.launch),
        ctypes.CFUNCTYPE(None)(calls.list_returned),
    )
    _flush()
    os._exit(code)  # the libraries' own clean-up may crash once a kernel has


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
