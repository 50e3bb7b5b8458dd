"""What the command line prints for other programs, read by those programs."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from workspaces import TIMEOUT, run, write

# By Vim's default 'errorformat', the text of line 3 would name line 1 of a file called "größe".
SWITCH = """class Sizes {
    int pick(String name) {
        /* é */ return name.equals("größe") ? 1: fallback("no such size");
    }
}
"""


@pytest.mark.skipif(not shutil.which("vim"), reason="needs Vim")
def test_vim_jumps_to_a_result(tmp_path: Path) -> None:
    write(tmp_path, {"my app/Sizes.java": SWITCH})
    printed = run("search", '"no such size"', "my app", "--vimgrep", cwd=tmp_path).stdout
    (tmp_path / "found").write_text(printed, encoding="utf-8")
    place = "json_encode([len(getqflist()), bufname(), line('.'), getline('.')[col('.') - 1:]])"
    steps = ["set encoding=utf-8", "cgetfile found", "cfirst", f"call writefile([{place}], 'place')", "qa!"]
    command = ["vim", "--clean", "-n", "-es", *(f"+{step}" for step in steps)]
    subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, timeout=TIMEOUT, check=True)
    count, file, line, rest = json.loads((tmp_path / "place").read_bytes())
    assert (count, file, line, rest.lstrip('"')) == (1, "my app/Sizes.java", 3, 'no such size");')


@pytest.mark.skipif(not shutil.which("bash"), reason="needs Bash")
def test_bash_completes_commands_options_values_and_paths(tmp_path: Path) -> None:
    write(tmp_path, {"script": run("completions", "bash").stdout, "src/A.java": ""})

    def offered(*words: str) -> list[str]:
        ask = """source ./script; COMP_WORDS=(concept-search "$@"); COMP_CWORD=$#
        $(complete -p concept-search | sed -E 's/.*-F ([^ ]+).*/\\1/'); echo "${COMPREPLY[@]}" """
        command = ["bash", "-c", ask, "bash", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.split()

    assert offered("si") == ["similar"]
    assert offered("search", "--vi") == ["--vimgrep"]
    assert offered("status", "--scope", "l") == ["libraries"]
    assert offered("search", "zip", "sr") == ["src"]
