"""Imports the user's file, and tells their code from the libraries'."""

from __future__ import annotations

import importlib.metadata
import importlib.util
import os
import platform
import shutil
import site
import subprocess
import sys
import sysconfig
import traceback
from pathlib import Path
from typing import Any

from warpgauge import _kernels
from warpgauge._arrays import LIBRARIES

_TITLES = {"torch": "PyTorch", "triton": "Triton", "cupy": "CuPy", "numpy": "NumPy"}
_LIBRARY_FOLDERS = tuple(
    os.path.join(os.path.realpath(folder), "")
    for folder in (
        sysconfig.get_path("stdlib"),
        sysconfig.get_path("platstdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
        os.path.dirname(os.path.realpath(__file__)),
    )
)


class BadFile(Exception):
    """The message continues the file's name, and has the remedy."""


def import_user_file(file: str) -> dict[str, Any]:
    """Returns what the worker's library takes as a HostProgram."""
    path = Path(file)
    source = path.read_bytes()
    if b"\0" in source:
        raise BadFile("it is not UTF-8, which Python needs. Save it as UTF-8.")
    name = "_kernels" if path.stem in sys.modules else path.stem
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.argv = [file]
    sys.path.insert(0, str(path.resolve().parent))
    try:
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
        libraries = {each.library: LIBRARIES[each.library]() for each in _kernels}
    except ModuleNotFoundError as error:
        raise BadFile(
            f"{sys.executable} has no module '{error.name}'{_places(error)}. Install it there, "
            "or name another interpreter with --python."
            + (' For NumPy arrays, give library="numpy".' if error.name == "torch" else "")
        ) from None
    except BaseException as error:
        raise BadFile(f"importing it raised {explained(error)}") from None
    if not _kernels:
        raise BadFile('it has no kernel. Put @warpgauge.kernel("OPERATION") above a function.')
    for each in _kernels:
        if set(each.types) & set(libraries[each.library].lacks_types):
            needs = "ml_dtypes, and CuPy 14 or later" if each.library == "cupy" else "ml_dtypes"
            raise BadFile(f"{each.library} has no bf16 for {each.name}. Install {needs}.")
    kernels = [
        {
            "operation": each.operation,
            "name": each.name,
            "backends": libraries[each.library].backends,
            "types": each.types,
            "lacks_types": libraries[each.library].lacks_types,
            "deterministic": each.deterministic,
            "batch_invariant": each.batch_invariant,
        }
        for each in _kernels
    ]
    return {
        "kernels": kernels,
        "sources": _sources(file),
        "versions": _versions(),
        "commit": _commit(path.parent),
    }


def explained(error: BaseException) -> str:
    """On one line: "KeyError: 'a', at mine.py:9 (`table[key]`), from mine.py:4 (`f(x)`)."."""
    text = error.msg if isinstance(error, SyntaxError) else " ".join(str(error).split())
    if len(text) > 600:
        text = f"{text[:300]} ... {text[-300:]}"
    return f"{type(error).__name__}{': ' if text else ''}{shareable(text)}{_places(error)}."


def shareable(text: str) -> str:
    """For a report, which others may read."""
    home = os.path.join(os.path.expanduser("~"), "")
    text = text.replace(home, "~/") if home != "/" else text
    return text.encode(errors="replace").decode()


def _places(error: BaseException) -> str:
    frames = [(f.filename, f.lineno, f.line) for f in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno, error.text))
    places = [
        f"{os.path.basename(file)}:{number} (`{(line or '').strip()}`)"
        for file, number, line in reversed(frames)
        if _is_users(file)
    ]
    return shareable(", at " + ", from ".join(places[:5])) if places else ""


def _is_users(file: str) -> bool:
    return os.path.isfile(file) and not os.path.realpath(file).startswith(_LIBRARY_FOLDERS)


def _sources(file: str) -> list[str]:
    """The file, and the user's own modules that it has imported, in the order of their names."""
    files = [
        getattr(module, "__dict__", {}).get("__file__") for _, module in sorted(sys.modules.items())
    ]
    own = [each for each in files if isinstance(each, str) and _is_users(each)]
    # PyTorch generates a module in a new temporary folder at each import.
    return list(dict.fromkeys([file, *(each for each in own if "_remote_module" not in each)]))


def _versions() -> dict[str, str]:
    versions = {"Python": platform.python_version()}
    for name, title in _TITLES.items():
        if name in sys.modules:
            versions[title] = str(sys.modules[name].__version__)
    if "torch" in sys.modules and "Triton" not in versions:  # torch.compile imports it later
        for found in importlib.metadata.distributions(name="triton"):
            versions.setdefault("Triton", found.version)
    return versions


def _commit(folder: Path) -> str:
    if shutil.which("git") is None:
        return ""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    described = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return described.stdout.strip()
