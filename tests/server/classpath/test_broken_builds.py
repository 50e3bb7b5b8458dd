"""Build files that are damaged or hostile, and disks that change."""

import os
import shutil
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from machines import (
    Machine,
    bom,
    found,
    manages,
    missing,
    modules,
    needs,
    parent,
    pom,
    reasons,
    tags,
    zipped,
)
from workspaces import write

from concept_server.classpath import versions

GOOD = pom("my:app:1", tags(name="Søren &oslash;\r\n"), needs("g:a:1"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
def test_encodings(machine: Machine, encoding: str) -> None:
    (machine.project / "pom.xml").write_bytes(
        f'<?xml version="1.0" encoding="{encoding}"?>{GOOD}'.encode(encoding)
    )
    (machine.project / "build.gradle").write_bytes(
        "// é\r\ndependencies {\r\napi 'g:b:1'\r\n}".encode(encoding)
    )
    classpath = machine.find()
    assert (missing(classpath), reasons(classpath)) == (["g:a:1", "g:b:1"], [])


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("pom.xml", GOOD[:-20], "not valid XML"),
        ("pom.xml", '<!DOCTYPE project [<!ENTITY a "b">]>' + GOOD, "declares XML entities"),
        ("pom.xml", GOOD + " " * 2_000_000, "larger than 2 MB"),
        ("pom.xml", "<html/>", "has no <project>"),
        ("pom.xml", pom("my:app:1", parent("g:gone:1")), "its parent g:gone:1 has not been downloaded"),
        (
            "pom.xml",
            pom("my:app:1", manages(bom("g:gone:1")), needs("g:a")),
            "its BOM g:gone:1 has not been downloaded",
        ),
        ("pom.xml", pom("my:app:1", modules("gone")), "its module gone has no pom.xml"),
        ("pom.xml", pom("my:app:1", needs("${who}:a:1")), "cannot work out the dependency ?:a"),
        ("build.gradle", "dependencies { api 'g:a:1'", "its braces do not match"),
        ("build.gradle", "dependencies { api libs.gone }", "cannot work out the dependency libs.gone"),
        ("gradle/libs.versions.toml", "[libraries", "not valid TOML"),
    ],
    ids=lambda value: value[:30],
)
def test_a_problem_names_its_file_and_reason(machine: Machine, name: str, text: str, reason: str) -> None:
    [problem] = machine.find({"settings.gradle": "", name: text}).problems
    assert problem.path == str(machine.project / name)
    assert problem.reason.startswith(reason)


@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe in a folder")
def test_a_pipe_is_not_opened(machine: Machine) -> None:
    os.mkfifo(machine.project / "pom.xml")
    assert machine.find().problems == []
    assert reasons(machine.find({"settings.gradle": ""})) == ["not a regular file"]


def test_cycles_and_bombs_end(machine: Machine) -> None:
    machine.publish("g:a:1", parent("g:b:1"), needs("g:b:1"))
    machine.publish("g:b:1", parent("g:a:1"), needs("g:a:1"), manages(bom("g:b:1")))
    machine.publish_all("g:c:1 g:d:1 g:e:1")
    bomb = {f"p{n}": f"${{p{n + 1}}}" * 9 for n in range(2000)}
    properties = tags(properties=tags(**bomb, loop="${loop}"))
    variables = (
        "".join(f'def {name} = "{value}"\n' for name, value in bomb.items()) + "def all = [all, all]\n"
    )
    files = {
        "pom.xml": pom("my:app:1", modules("."), properties, needs("g:a:1", "g:c:${p0}", "g:d:${loop}")),
        "build.gradle": variables + "apply from: 'build.gradle'\ndependencies { api \"g:e:$p0\", all }",
    }
    assert found(machine.find(files)) == ["g:a:1", "g:c:1", "g:d:1", "g:e:1", "g:b:1"]


def test_a_build_file_cannot_lead_outside(machine: Machine) -> None:
    outside = {
        "pom.xml": pom("g:out:1", needs("g:leak:1")),
        "other.xml": pom("g:out:1", needs("g:leak:1")),
        "build.gradle": "dependencies { api 'g:leak:1' }",
    }
    write(machine.folder / "out", outside)
    (machine.project / "link").symlink_to(machine.folder / "out")
    machine.publish("g:a:1")
    zipped(machine.home / ".m2/x/1/x-1-sources.jar", "A.java")
    wanted = needs(f"{machine.home}/.m2:x:1", "..:x:1", "g:b:../a/1")
    files = {
        "pom.xml": pom(
            "my:app:1", parent("g:out:1", relativePath="../out/other.xml"), modules("../out", "link"), wanted
        ),
        "settings.gradle": "include 'link', '..:out', 'x'\nproject(':x').projectDir = file('../out')",
        "build.gradle": "apply from: '../out/build.gradle'",
    }
    classpath = machine.find(files)
    assert (found(classpath), missing(classpath)) == ([], ["g:b"])


def test_it_is_current_until_something_that_matters_changes(machine: Machine) -> None:
    changes = [
        lambda: write(machine.project, {"backend/notes.txt": ""}),
        lambda: write(machine.project, {"backend/pom.xml": GOOD}),
        lambda: machine.publish("g:a:1", sources=False),
        lambda: machine.publish("g:a:1", in_gradle=True),
        lambda: write(machine.project, {"backend/pom.xml": pom("my:app:1", needs("g:a:[1,)"))}),
        lambda: machine.publish("g:a:2"),
        lambda: machine.install_jdk("jvm/21", "21"),
        lambda: shutil.rmtree(machine.maven),
    ]
    for change in changes:
        classpath = machine.find()
        assert classpath.is_current()
        change()
        assert not classpath.is_current()
    classpath = machine.find()
    write(machine.project, {"backend/A.java": ""})
    machine.publish("other:b:1")
    assert classpath.is_current()


SAMPLES = {
    "pom.xml": pom("my:app:1", parent("g:a:1"), modules("m"), manages(bom("g:a:[1,2)")), needs("g:a:${v}")),
    "settings.gradle": "include ':m', 'n'\nproject(':n').projectDir = file('o')\n"
    "versionCatalogs { x { from 'y' } }",
    "build.gradle": """plugins { id 'org.springframework.boot' version '1' }
ext.v = [a: '1', b: ["g:a:1"]]
sourceCompatibility = 17
dependencies { api("g:a:${v.a}" + x) { exclude group: 'x'; version { strictly '1' } }
api platform(libs.a), v.b, libs.bundles.b
api group: 'g', name: 'a' }""",
    "gradle/libs.versions.toml": '[libraries]\na = { module = "g:a", version.ref = "v" }\n'
    '[bundles]\nb = ["a"]',
    ".mvn/maven.config": "-Dv=1 -Pa -Dmaven.repo.local=~/.m2/repository",
}
PIECES = st.sampled_from([*"\"'(){}[]<>$:,=+/\\.\n\0 é²", "${", "/*", '"""', "..", "9" * 5000, ""])
EDITS = st.tuples(st.sampled_from(list(SAMPLES)), st.integers(0, 600), st.integers(0, 12), PIECES)


@given(edits=st.lists(EDITS, max_size=8))
def test_any_half_typed_build_gives_a_sound_answer(
    machine: Machine, edits: list[tuple[str, int, int, str]]
) -> None:
    archive = machine.publish("g:a:1")
    files = dict(SAMPLES)
    for name, place, length, piece in edits:
        place %= len(files[name]) + 1
        files[name] = files[name][:place] + piece + files[name][place + length :]
    classpath = machine.find(files)
    assert classpath.libraries in ([], [("g:a:1", archive)])
    assert set(found(classpath)).isdisjoint(missing(classpath))
    assert classpath.is_current()


def test_versions_are_ordered_as_maven_orders_them() -> None:
    ordered = [
        "1-alpha2",
        "1.0-beta-1",
        "1.0.0-M3",
        "1.0-RC1",
        "1-SNAPSHOT",
        "1",
        "1-sp1",
        "1-jre",
        "1.0.1",
        "1.10",
    ]
    assert all(versions.order(low) < versions.order(high) for low, high in pairwise(ordered))
    assert versions.order("1.0.0.Final") == versions.order("1")
