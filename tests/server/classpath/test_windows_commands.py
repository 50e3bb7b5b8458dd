import pytest
from machines import Machine, needs, pom

from concept_server.classpath import commands

MAVEN = {"pom.xml": pom("my:app:1", needs("g:a:1"))}
GRADLE = {"build.gradle": "dependencies { api 'g:a:1' }"}


@pytest.fixture(autouse=True)
def windows(machine: Machine, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(commands, "IS_WINDOWS", True)
    monkeypatch.setattr(commands, "_GRADLE_SCRIPT", "C:\\my env\\sources.gradle")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (MAVEN, 'mvn -f "{top}" dependency:resolve "-Dclassifier=sources"'),
        (MAVEN | {"mvnw.cmd": ""}, 'cmd /c "pushd {top} && .\\mvnw dependency:resolve -Dclassifier=sources"'),
        (GRADLE, 'gradle -p "{top}" -I "C:\\my env\\sources.gradle" fetchSources'),
        (
            GRADLE | {"gradlew.bat": ""},
            'cmd /c call "{wrapper}" -p "{top}" -I "C:\\my env\\sources.gradle" fetchSources',
        ),
    ],
    ids=["mvn", "mvnw", "gradle", "gradlew"],
)
def test_one_form_suits_powershell_and_cmd(machine: Machine, files: dict[str, str], expected: str) -> None:
    command = machine.find(files).without_sources[1].command
    assert command == expected.format(top=machine.project, wrapper=machine.project / "gradlew.bat")


@pytest.mark.parametrize("folder", ["R&D", "$old", "100%"])
@pytest.mark.parametrize("files", [MAVEN, GRADLE], ids=["maven", "gradle"])
def test_a_folder_that_cannot_be_quoted_is_left_out(
    machine: Machine, files: dict[str, str], folder: str
) -> None:
    classpath = machine.find({f"{folder}/{name}": text for name, text in files.items()})
    command = classpath.without_sources[1].command
    assert command.startswith("in the build's folder, run ")
    assert folder not in command
