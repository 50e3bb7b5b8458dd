"""Concept Search and the wheels that it depends on."""

import os
import shutil
import subprocess
import sys
from importlib.util import cache_from_source
from pathlib import Path

from interpreter import compile_module
from targets import Target

PROJECT = Path(__file__).resolve().parent.parent

_UNUSED = (
    "bin",
    "Scripts",
    ".lock",
    "concept_training",
    "*.dist-info/direct_url.json",  # the builder's own path
    "**/tests",
    "**/*.pyi",
    "numpy/f2py",
    "numpy/**/*_tests.*",
    "numpy/_core/_simd.*",
    "numpy/_core/include",
    # The Python module has its own copy of the runtime.
    "onnxruntime/capi/libonnxruntime.*",
    "onnxruntime/capi/onnxruntime.dll",
    "onnxruntime/quantization",
    "onnxruntime/tools",
    "onnxruntime/transformers",
    "zstandard/_cffi.*",  # for PyPy
    # Of pywin32, the MCP library needs only the modules for processes.
    "PyWin32.chm",
    "adodbapi",
    "isapi",
    "pythonwin",
    "win32com",
    "win32comext",
    "win32/Demos",
    "win32/test",
    "win32/*.dll",
    "win32/*.exe",
    "win32/*.pyd",
    "pywin32_system32/pythoncom*",
)
_USED_AFTER_ALL = ("_win32sysloader.pyd", "win32api.pyd", "win32job.pyd")


def add_wheels(target: Target, folder: Path) -> None:
    def install(*arguments: str | Path) -> None:
        command = [os.environ["UV"], "pip", "install", "--quiet", "--link-mode=copy", f"--target={folder}"]
        command += [f"--python={sys.executable}", f"--python-platform={target.wheel_platform}"]
        subprocess.run([*command, *arguments], env=os.environ | target.oldest_system, check=True)

    excluded = Path(__file__).with_name("excluded.txt")
    install("--only-binary=:all:", "--excludes", excluded, "--extra=mcp", "-r", PROJECT / "pyproject.toml")
    # uv would reuse an earlier build for as long as pyproject.toml stays the same.
    install("--no-deps", "--no-cache", PROJECT)
    for pattern in _UNUSED:
        for path in [each for each in folder.glob(pattern) if each.name not in _USED_AFTER_ALL]:
            (shutil.rmtree if path.is_dir() else os.remove)(path)
    _compile(folder)


def _compile(folder: Path) -> None:
    """Libraries keep only their bytecode, which halves the files. Our own sources stay, for tracebacks."""
    for source in list(folder.rglob("*.py")):
        name = source.relative_to(folder).as_posix()
        if name.startswith("concept_"):
            compile_module(source, name, Path(cache_from_source(source)))
        else:
            compile_module(source, name, source.with_suffix(".pyc"))
            source.unlink()
