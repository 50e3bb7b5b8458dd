"""The systems that a standalone server is built for, by the names that VS Code gives them."""

import sys
from dataclasses import dataclass

# Bytecode is compiled by the Python that builds, so the server gets the same version.
PYTHON = "{}.{}".format(*sys.version_info)


@dataclass(frozen=True)
class Target:
    conda_platform: str
    wheel_platform: str
    oldest_system: dict[str, str]
    """The variables that tell micromamba and uv how old a system the builds must suit."""
    system_libraries: tuple[str, ...]
    """Patterns for the native libraries that every such system has. Any other must be carried."""

    @property
    def is_windows(self) -> bool:
        return self.conda_platform.startswith("win")

    @property
    def is_linux(self) -> bool:
        return self.conda_platform.startswith("linux")

    @property
    def standard_library(self) -> str:
        return "Lib" if self.is_windows else f"lib/python{PYTHON}"

    @property
    def extension_modules(self) -> str:
        return "DLLs" if self.is_windows else f"{self.standard_library}/lib-dynload"

    @property
    def interpreter(self) -> str:
        return "python.exe" if self.is_windows else f"bin/python{PYTHON}"


# These are the libraries that a manylinux wheel may count on.
_LINUX = "ld-linux-x86-64 libc libdl libgcc_s libm libpthread librt libstdc++ libutil"
_WINDOWS = """api-ms-win-* advapi32 bcrypt bcryptprimitives crypt32 dbghelp dxgi iphlpapi kernel32 msvcrt
ntdll ole32 oleaut32 powrprof propsys rpcrt4 secur32 setupapi shell32 user32 userenv version winmm ws2_32"""

TARGETS = {
    "linux-x64": Target(
        "linux-64",
        "x86_64-manylinux_2_28",
        {"CONDA_OVERRIDE_GLIBC": "2.28"},
        tuple(f"{name}.so.*" for name in _LINUX.split()),
    ),
    "win32-x64": Target(
        "win-64",
        "x86_64-pc-windows-msvc",
        {"CONDA_OVERRIDE_WIN": "10"},
        tuple(f"{name}.dll" for name in _WINDOWS.split()),
    ),
    "darwin-arm64": Target(
        "osx-arm64",
        "aarch64-apple-darwin",
        {"CONDA_OVERRIDE_OSX": "14.0", "MACOSX_DEPLOYMENT_TARGET": "14.0"},
        ("/usr/lib/*", "/system/library/*"),
    ),
}
