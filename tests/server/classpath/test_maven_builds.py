import os
import shlex

import pytest
from machines import (
    Machine,
    bom,
    coordinates,
    dependency,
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


def app(*body: str) -> dict[str, str]:
    return {"pom.xml": pom("my:app:1", *body)}


def test_direct_dependencies_come_first_from_either_store(machine: Machine) -> None:
    first = machine.publish("org.x:a:1", needs("g:deep:1"))
    second = machine.publish("org.x:b:1", in_gradle=True)
    machine.publish("g:deep:1")
    classpath = machine.find(app(needs("org.x:a:1", dependency("org.x:b:1", scope="test"))))
    assert found(classpath) == ["org.x:a:1", "org.x:b:1", "g:deep:1"]
    assert [library.archive for library in classpath.libraries[:2]] == [first, second]
    assert missing(classpath) == reasons(classpath) == []


def test_the_nearest_version_wins_and_the_losers_dependencies_are_dropped(machine: Machine) -> None:
    machine.publish("g:a:1", needs("g:between:1"))
    machine.publish("g:between:1", needs("g:c:2"))
    machine.publish("g:c:2", needs("g:dropped:1"))
    machine.publish("g:b:1", needs("g:c:1"))
    machine.publish_all("g:c:1 g:dropped:1")
    assert found(machine.find(app(needs("g:a:1", "g:b:1")))) == ["g:a:1", "g:b:1", "g:between:1", "g:c:1"]


def test_only_compile_and_runtime_dependencies_are_passed_on(machine: Machine) -> None:
    scoped = [dependency(f"g:{scope}:1", scope=scope) for scope in ("runtime", "test", "provided")]
    machine.publish("g:a:1", needs(*scoped, dependency("g:optional:1", optional="true"), "g:b:1"))
    machine.publish("g:b:1", needs("g:excluded:1", "other:wild:1"))
    exclusions = tags(exclusion=coordinates("g:excluded")) + tags(exclusion=coordinates("other:*"))
    classpath = machine.find(app(needs(dependency("g:a:1", exclusions=exclusions))))
    assert (found(classpath), missing(classpath)) == (["g:a:1", "g:b:1"], ["g:runtime:1"])


def test_versions_come_from_parents_boms_and_overridden_properties(machine: Machine) -> None:
    machine.publish("g:first:1", manages("g:b:${project.version}", "g:a:9"))
    machine.publish("g:second:1", manages("g:b:9", "g:deep:2"))
    managed = manages("g:a:${a.version}", bom("g:first:1"), bom("g:second:1"))
    machine.publish("g:base:1", tags(properties=tags(**{"a.version": "1"})), managed)
    machine.publish("g:b:1", needs("g:deep:1"))
    machine.publish_all("g:a:1 g:a:2.5 g:a:9 g:b:9 g:deep:1 g:deep:2 g:deep:3")
    properties = tags(properties=tags(major="2", **{"a.version": "${major}.5"}))
    classpath = machine.find(app(parent("g:base:1"), properties, needs("g:a", "g:b")))
    assert found(classpath) == ["g:a:2.5", "g:b:1", "g:deep:2"]


MODULES = {
    "pom.xml": pom("my:top:${revision}", modules("core", "web"), manages("g:a:1", "g:b:1")),
    "core/pom.xml": pom(":core", parent("my:top:${revision}"), needs("g:a")),
    "web/pom.xml": pom(":web", parent("my:top:${revision}"), needs("my:core:${project.version}", "g:b")),
    "web/src/test/resources/pom.xml": pom("x:y:1", needs("g:fixture:1")),
    ".mvn/maven.config": "-Drevision=7\n",
}


def test_modules_are_read_and_never_listed(machine: Machine) -> None:
    machine.publish_all("my:core:7 g:a:1 g:a:2 g:b:1")
    classpath = machine.find(MODULES)
    assert (found(classpath), missing(classpath), reasons(classpath)) == (["g:a:1", "g:b:1"], [], [])


def test_one_module_inherits_from_outside_the_workspace(machine: Machine) -> None:
    classpath = machine.find(MODULES | {"mvnw": ""}, inside="web")
    goals = "test-compile dependency:resolve -Dclassifier=sources"
    program = "./mvnw" if os.name == "nt" else "sh mvnw"  # there, every file may be executed
    assert classpath.without_sources[1:] == [
        ("g:b:1", f"cd {shlex.quote(str(machine.project))} && {program} {goals}")
    ]
    (machine.project / "mvnw").chmod(0o755)
    machine.publish("my:core:7")
    classpath = machine.find(inside="web")
    assert found(classpath) == ["my:core:7"]
    assert "&& ./mvnw " in classpath.without_sources[1].command


def test_builds_below_the_root_are_found_unless_ignored(machine: Machine) -> None:
    places = ("backend", "tools/cli", "backend/fixture", "ignored", "excluded", "src/test/data")
    files = {f"{place}/pom.xml": pom(f"my:m{n}:1", needs(f"g:d{n}:1")) for n, place in enumerate(places)}
    classpath = machine.find(files | {".gitignore": "ignored/"}, exclude=("excluded",))
    assert missing(classpath) == ["g:d0:1", "g:d1:1"]
    assert classpath.without_sources[1].command.endswith(
        "backend' && mvn dependency:resolve -Dclassifier=sources"
    )


def test_what_has_no_code_is_not_missing(machine: Machine) -> None:
    for name, entry in (("starter", "META-INF/NOTICE"), ("code", "g/A.class")):
        sources = machine.publish(f"g:{name}:1", needs("g:inner:1"), sources=False)
        zipped(sources.with_name(f"{name}-1.jar"), entry, "module-info.class")
    machine.publish("g:gathers:1", tags(packaging="pom"), sources=False)
    machine.publish(
        "g:old:1", tags(distributionManagement=tags(relocation=coordinates("g:new"))), sources=False
    )
    wanted = needs("g:starter:1", "g:code:1", "g:gathers:1", "g:old:1", "boot:spring-boot-starter-web:3")
    assert missing(machine.find(app(wanted))) == ["g:code:1", "g:inner:1", "g:new:1"]


@pytest.mark.parametrize(
    ("wanted", "chosen"),
    [
        ("[1,2)", "2.0-rc1"),
        ("[1,1.99]", "1.10"),
        ("(,1.9]", "1.9"),
        ("[1.9.0]", "1.9"),
        ("(,1),(2,)", "2.1"),
        ("${unknown}", "2.1"),
        ("[5,)", None),
    ],
)
def test_ranges_take_the_newest_on_disk(machine: Machine, wanted: str, chosen: str | None) -> None:
    machine.publish_all("g:a:1.9 g:a:1.10 g:a:2.0-rc1 g:a:2.0 g:a:2.1")
    write(machine.maven, {"g/a/9/a-9.pom.lastUpdated": ""})
    classpath = machine.find(app(needs(f"g:a:{wanted}")))
    assert (found(classpath), missing(classpath)) == (([f"g:a:{chosen}"], []) if chosen else ([], ["g:a"]))


def test_a_snapshot_may_be_stored_under_its_time(machine: Machine) -> None:
    plain = machine.publish("g:a:1-SNAPSHOT", sources=False)
    archive = zipped(plain.with_name("a-1-20240102.030405-6-sources.jar"), "A.java")
    assert machine.find(app(needs("g:a:1-SNAPSHOT"))).libraries == [("g:a:1-SNAPSHOT", archive)]


def test_profiles(machine: Machine) -> None:
    def profile(name: str, activation: str = "") -> str:
        return tags(profile=tags(id=name, activation=activation) + needs(f"g:{name}:1"))

    machine.install_jdk("jvm/17", "17.0.2")
    usual = (
        profile("usual", tags(activeByDefault="true")) + profile("asked") + profile("old", tags(jdk="1.8"))
    )
    assert missing(machine.find(app(tags(profiles=usual)))) == ["g:usual:1"]
    more = profile("new", tags(jdk="[11,)")) + profile("unless", tags(property=tags(name="!skip")))
    classpath = machine.find(app(tags(profiles=usual + more)) | {".mvn/maven.config": "-P asked"})
    assert missing(classpath) == ["g:asked:1", "g:new:1", "g:unless:1"]


@pytest.mark.parametrize("place", ["settings", "config", "environment"])
def test_the_repository_can_be_moved(machine: Machine, monkeypatch: pytest.MonkeyPatch, place: str) -> None:
    machine.maven = machine.home / "other place"
    machine.publish("g:a:1")
    if place == "settings":
        old, new = tags(localRepository="/old"), tags(localRepository="${user.home}/other place")
        write(machine.home, {".m2/settings.xml": tags(settings=f"<!-- {old} -->{new}")})
    elif place == "config":
        write(machine.project, {".mvn/maven.config": f'-B "-Dmaven.repo.local={machine.maven}"'})
    else:
        monkeypatch.setenv("MAVEN_OPTS", f"-Xmx1g -Dmaven.repo.local='{machine.maven}' -ea")
    assert found(machine.find(app(needs("g:a:1")))) == ["g:a:1"]
