import os

import pytest
from machines import (
    Machine,
    found,
    pom,
    tags,
    zipped,
)

from concept_server.classpath.classpath import library_of


def test_the_order_in_which_a_jdk_is_chosen(machine: Machine, monkeypatch: pytest.MonkeyPatch) -> None:
    assert [each.name for each in machine.find().without_sources] == ["JDK"]
    machine.install_jdk("home/.sdkman/candidates/java/21-tem", "21.0.1")
    machine.install_jdk("jvm/mac.jdk/Contents/Home", "22")
    machine.install_jdk("home/.jdks/bare", "23", sources="")
    assert found(machine.find()) == ["JDK 22"]

    old = machine.install_jdk("elsewhere/8", "1.8.0_402", sources="src.zip")
    if os.name == "nt":
        monkeypatch.setenv("PATH", str(zipped(old / "jre/bin/java.exe").parent))
    else:
        (machine.folder / "bin").mkdir()
        (machine.folder / "bin/java").symlink_to(zipped(old / "jre/bin/java"))
    assert machine.find().libraries == [("JDK 8", old / "src.zip")]

    monkeypatch.setenv("JAVA_HOME", str(machine.install_jdk("elsewhere/11", "11.0.2")))
    assert found(machine.find()) == ["JDK 11"]
    assert found(machine.find({"build.gradle": "sourceCompatibility = 9"})) == ["JDK 11"]
    assert found(machine.find({"build.gradle": "sourceCompatibility = 21"})) == ["JDK 21"]
    assert found(machine.find(jdk=str(old))) == ["JDK 8"]

    wrong = machine.find(jdk="~/nothing")
    assert found(wrong) == ["JDK 21"]
    assert [problem.path for problem in wrong.problems] == [str(machine.home / "nothing")]


COMPILER = tags(artifactId="maven-compiler-plugin", configuration=tags(release="${java}"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pom.xml", pom("g:a:1", tags(properties=tags(**{"maven.compiler.source": "1.8"})))),
        ("pom.xml", pom("g:a:1", tags(properties=tags(java="8"), build=tags(plugins=tags(plugin=COMPILER))))),
        ("build.gradle", "java { toolchain { languageVersion = JavaLanguageVersion.of(8) } }"),
        ("build.gradle", "java.sourceCompatibility = JavaVersion.VERSION_1_8"),
        ("build.gradle.kts", "kotlin { jvmToolchain(8) }"),
    ],
)
def test_the_projects_release_chooses_its_jdk(machine: Machine, name: str, text: str) -> None:
    machine.install_jdk("jvm/8", "1.8.0")
    machine.install_jdk("jvm/21", "21")
    assert found(machine.find({name: text})) == ["JDK 8"]


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_debians_dangling_link_names_its_package(machine: Machine) -> None:
    folder = machine.install_jdk("jvm/java-17-openjdk-amd64", "17.0.9", sources="")
    (folder / "lib").mkdir()
    (folder / "lib/src.zip").symlink_to("../../openjdk-17/src.zip")
    classpath = machine.find()
    assert classpath.without_sources == [("JDK 17", "sudo apt install openjdk-17-source")]
    archive = zipped(machine.folder / "jvm/openjdk-17/src.zip", "A.java")
    assert not classpath.is_current()
    assert machine.find().libraries == [("JDK 17", archive)] == [library_of(archive)]


def test_an_archive_is_named_by_its_place(machine: Machine) -> None:
    places = {
        "org.x:a:1": machine.publish("org.x:a:1"),
        "org.x:b:2": machine.publish("org.x:b:2", in_gradle=True),
        "org.x:c:3": zipped(machine.folder / "copy/repository/org/x/c/3/c-3-sources.jar"),
        "JDK 21": machine.install_jdk("anywhere", "21.0.1") / "lib/src.zip",
        "commons-io-2.11.0": zipped(machine.folder / "commons-io-2.11.0-sources.jar"),
    }
    assert [library_of(archive) for archive in places.values()] == list(places.items())
