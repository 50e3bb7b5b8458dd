import os
from pathlib import Path

import pytest
from machines import Machine, found, needs, pom, reasons, tags
from workspaces import write

POM = {"pom.xml": pom("my:app:1", needs("g:a:1"))}
needs_links = pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")


def moving_to(place: str) -> str:
    return tags(settings=f"<!-- {tags(localRepository='x')} -->" + tags(localRepository=place))


@pytest.fixture
def moved(machine: Machine) -> str:
    """Settings that lead to the only repository with the dependency."""
    machine.maven = machine.home / "moved"
    machine.publish("g:a:1")
    return moving_to("${user.home}/moved")


def link(place: Path, target: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    place.symlink_to(target)


@pytest.mark.parametrize("variable", ["MAVEN_HOME", "M2_HOME"])
def test_the_global_settings_count_unless_the_user_overrules_them(
    machine: Machine, moved: str, monkeypatch: pytest.MonkeyPatch, variable: str
) -> None:
    monkeypatch.setenv(variable, str(write(machine.folder / "maven", {"conf/settings.xml": moved})))
    write(machine.home, {".m2/settings.xml": "<settings/>"})
    classpath = machine.find(POM)
    assert found(classpath) == ["g:a:1"]
    write(machine.home, {".m2/settings.xml": moving_to("elsewhere")})
    assert not classpath.is_current()
    assert found(machine.find()) == []


@needs_links
@pytest.mark.parametrize("conf", ["conf", "libexec/conf"], ids=["debian", "homebrew"])
def test_maven_is_found_on_the_path_through_links(machine: Machine, moved: str, conf: str) -> None:
    installed = write(machine.folder / "share/maven", {"bin/mvn": ""})
    link(machine.folder / "bin/mvn", installed / "bin/mvn")
    link(installed / conf, write(machine.folder / "etc/maven", {"settings.xml": moved}))
    assert found(machine.find(POM)) == ["g:a:1"]


@pytest.mark.parametrize(
    "option",
    [
        "-s ci.xml",
        "-s\nci.xml",
        "-sci.xml",
        "--settings=${session.rootDirectory}/ci.xml",
        '-gs "ci.xml"',
        "--global-settings ci.xml",
        "-gs other.xml -s ci.xml",
    ],
)
def test_the_build_may_name_its_settings(machine: Machine, moved: str, option: str) -> None:
    files = {".mvn/maven.config": option, ".mvn/jvm.config": "-server", "other.xml": moving_to("elsewhere")}
    assert found(machine.find(POM | files | {"ci.xml": moved})) == ["g:a:1"]


def test_named_settings_that_are_missing_are_reported(machine: Machine) -> None:
    assert reasons(machine.find(POM | {".mvn/maven.config": "-s ci.xml"})) == ["no such settings file"]
