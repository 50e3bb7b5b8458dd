import shlex
from pathlib import Path

import pytest
from machines import (
    Machine,
    found,
    manages,
    missing,
    needs,
    reasons,
)

BOOT = "org.springframework.boot:spring-boot-dependencies"


def uses(*lines: str, before: str = "") -> str:
    return before + "\ndependencies {\n" + "\n".join(lines) + "\n}\n"


@pytest.mark.parametrize(
    ("before", "line"),
    [
        ("", "implementation 'g:a:1.2'"),
        ("", 'testImplementation("g:a:1.2:tests@jar") // "g:b:1"'),
        ("", "api group: 'g',\n name: 'a', version: '1.2'"),
        ("", 'compileOnly(group = "g", name = "a", version = "1.2")'),
        ("", 'implementation("g", "a", "1.2")'),
        ("", '"integrationImplementation"("g:a:1.2")'),
        ("", 'add("api", "g:a:1.2")'),
        ("", "if (x) { runtimeOnly(\n'g:a:1.2',\n project(':core')) }"),
        ("", "implementation('g:a') { version { strictly '1.2' } }"),
        ("", "api 'g:a'; constraints { api 'g:a:1.2'; api 'g:b:1' }"),
        ("def v = '1.2'", 'api "g:a:$v"'),
        ("ext { minor = 2 }", "api 'g:a:1.' + rootProject.ext.minor"),
        ("ext.versions = [\n a: '1.2', // why\n b: '3'\n]", 'api "g:a:${versions.a}"'),
        ("ext.v = [a: '1.2']\next.libs = [a: \"g:a:$v.a\"]", "api libs.a"),
        ("def all = ['g:a:1.2']", "api all"),
        ('val v: String = "1.2"', 'api("g:a:$v")'),
        ('val v by extra("1.2")', 'api("g:a:$v")'),
        ('extra["a.version"] = "1.2"', 'api("g:a:${property("a.version")}")'),
        ("ext { set('v', '1.2') }", 'api "g:a:$v"'),
        ('object Versions { const val a = "1.2" }', 'api("g:a:${Versions.a}")'),
        ("val fromFile: String by project", 'api("g:a:$fromFile")'),
        ("def v = findProperty('v') ?: '1.2'", 'api "g:a:$v"'),
        ("buildscript { dependencies { classpath 'g:b:1' } }", "api 'g:a:1.2'\nannotationProcessor 'g:b:1'"),
        ("def url = 'http://x/*'\n/* dependencies { api 'g:b:1' } */", "api 'g:a:1.2'"),
        ("configurations.all { resolutionStrategy.force 'g:a:1.2' }", "api 'g:a:9'"),
        ("", "api 'g:a:1.+'"),
    ],
)
def test_notations(machine: Machine, before: str, line: str) -> None:
    for version in ("1.1", "1.2", "9"):
        machine.publish(f"g:a:{version}", in_gradle=True)
    classpath = machine.find(
        {"build.gradle": uses(line, before=before), "gradle.properties": "fromFile = 1.2"}
    )
    assert (found(classpath), missing(classpath), reasons(classpath)) == (["g:a:1.2"], [], [])


def test_only_the_used_part_of_a_catalog_counts(machine: Machine) -> None:
    catalog = """
        [versions]
        my-lib = "1"
        rich = { strictly = "[1,3)", prefer = "2" }
        [libraries]
        commons-io = { module = "g:io", version.ref = "my-lib" }
        b = { group = "g", name = "b", version.ref = "rich" }
        c_d = "g:c:3"
        unused = "g:unused:1"
        [bundles]
        both = ["b", "c_d"]
    """
    script = uses(
        "api(libs.commons.io)", "api(libs.bundles.both)", 'api("g:e:${libs.versions.my.lib.get()}")'
    )
    settings = 'versionCatalogs { create("more") { from(files("more.toml")) } }'
    files = {
        "gradle/libs.versions.toml": catalog,
        "more.toml": '[libraries]\nf = "g:f:1"',
        "settings.gradle.kts": settings,
        "build.gradle.kts": script + uses("api(more.f)"),
    }
    assert missing(machine.find(files)) == ["g:io:1", "g:b:2", "g:c:3", "g:e:1", "g:f:1"]


def test_the_highest_version_wins_and_brings_its_own_dependencies(machine: Machine) -> None:
    machine.publish("g:a:1.9", needs("g:old:1"))
    machine.publish("g:a:1.10", needs("g:new:1"))
    machine.publish("g:b:1", needs("g:a:1.10"))
    classpath = machine.find({"build.gradle": uses("api 'g:a:1.9', 'g:b:1'")})
    assert (found(classpath), missing(classpath)) == (["g:a:1.10", "g:b:1"], ["g:new:1"])


def test_an_exclusion_holds_only_if_every_path_has_it(machine: Machine) -> None:
    machine.publish("g:a:1", needs("g:x:1", "g:y:1", "all:z:1"))
    machine.publish("g:b:1", needs("g:y:1"))
    lines = ("api('g:a:1') {\n exclude module: 'x'\n exclude(group = \"g\", module = \"y\") }", "api 'g:b:1'")
    script = uses(*lines, before="configurations.all { exclude group: 'all' }")
    assert missing(machine.find({"build.gradle": script})) == ["g:y:1"]


@pytest.mark.parametrize(
    ("before", "line", "deep"),
    [
        ("", f"api platform('{BOOT}:3')", "2"),
        ("", f"api(enforcedPlatform('{BOOT}:3'))", "1"),
        ("plugins { id 'org.springframework.boot' version '3' }", "", "1"),
        ('plugins { id("org.springframework.boot") version "3" apply false }', "", "1"),
        ("plugins { alias(libs.plugins.boot) }", "", "1"),
        (
            f"dependencyManagement {{ imports {{ mavenBom '{BOOT}:3' }} }}",
            "",
            "1",
        ),
    ],
)
def test_platforms_give_versions(machine: Machine, before: str, line: str, deep: str) -> None:
    machine.publish(f"{BOOT}:3", manages("g:a:1", "g:deep:1"))
    machine.publish(f"{BOOT}:4", manages("g:a:2"))
    machine.publish("g:a:1", needs("g:deep:2"))
    machine.publish_all("g:a:2 g:deep:1 g:deep:2")
    catalog = '[plugins]\nboot = { id = "org.springframework.boot", version = "3" }'
    files = {"build.gradle": uses(line, "api 'g:a'", before=before), "gradle/libs.versions.toml": catalog}
    assert found(machine.find(files)) == ["g:a:1", f"g:deep:{deep}"]


def test_an_unknown_version_is_the_newest_unless_locked(
    machine: Machine, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("GRADLE_USER_HOME", str(machine.folder / "moved"))
    machine.gradle = machine.folder / "moved/caches/modules-2/files-2.1"
    machine.publish("g:a:1")
    machine.publish("g:a:2", in_gradle=True)
    classpath = machine.find({"build.gradle": uses('api "g:a:${computed()}"', "api 'g:b'")})
    assert (found(classpath), missing(classpath)) == (["g:a:2"], ["g:b"])
    lock = "# comment\ng:a:1=compileClasspath,runtimeClasspath\ng:tool:1=checkstyle\nempty=\n"
    classpath = machine.find({"gradle.lockfile": lock})
    assert (found(classpath), missing(classpath)) == (["g:a:1"], ["g:b"])


PROJECTS = {
    "settings.gradle": "include 'app',\n ':libs:core'\ninclude('moved')\n"
    "project(':moved').projectDir = file('there')",
    "build.gradle": uses("api 'g:root:1'", before='apply from: "$rootDir/gradle/versions.gradle"\next.v = 2')
    + "subprojects { group = 'my'\n dependencies { api 'g:shared:1' } }",
    "gradle/versions.gradle": "ext.w = 3",
    "buildSrc/src/main/groovy/my.java.gradle": uses("api 'g:convention:1'"),
    "app/build.gradle": uses('api "g:app:$v"', "api project(':libs:core')"),
    "libs/core/build.gradle.kts": uses('api("g:core:$w")', 'api("my:app:1")'),
    "there/there.gradle": uses("api 'g:moved:1'"),
    "stray/build.gradle": uses("api 'g:stray:1'"),
}


def test_the_settings_say_which_projects_count(machine: Machine) -> None:
    expected = ["g:convention:1", "g:root:1", "g:shared:1", "g:app:2", "g:core:3", "g:moved:1"]
    assert missing(machine.find(PROJECTS)) == expected
    computed = machine.find({"settings.gradle": "rootDir.eachDir { include it.name }"})
    assert sorted(missing(computed)) == sorted([*expected, "g:stray:1"])


def test_one_project_gets_what_its_build_shares(machine: Machine) -> None:
    classpath = machine.find(PROJECTS, inside="app")
    assert missing(classpath) == ["g:convention:1", "g:shared:1", "g:app:2"]
    _, folder, _, program, option, script, task = shlex.split(classpath.without_sources[1].command)
    assert (folder, program, option) == (str(machine.project), "gradle", "-I")
    assert f'register("{task}")' in Path(script).read_text()


def test_projects_that_a_loop_has_moved_are_found(machine: Machine) -> None:
    machine.publish("g:a:1")
    settings = "include 'one'\nrootProject.children.each { it.projectDir = file(\"parts/$it.name\") }"
    files = {
        "settings.gradle": settings,
        "parts/one/one.gradle": uses("api 'g:a:1'", "api project.rootProject"),
    }
    assert reasons(machine.find(files)) == []
    assert found(machine.find(files)) == found(machine.find(inside="parts/one")) == ["g:a:1"]


def test_a_folder_inside_a_project_has_its_dependencies(machine: Machine) -> None:
    machine.publish("g:a:1")
    files = {"build.gradle": uses("api 'g:a:1'"), "src/main/java/A.java": "", "other/B.java": ""}
    assert found(machine.find(files, inside="src/main/java")) == ["g:a:1"]
    assert not machine.find(inside="other").has_build
    assert found(machine.find({".git/HEAD": ""}, inside="other")) == ["g:a:1"]


def test_scripts_that_the_settings_rename_are_read(machine: Machine) -> None:
    settings = 'include "winch"\nrootProject.children.each { it.buildFileName = "${it.name}-build.gradle" }'
    files = {"settings.gradle": settings, "winch/winch-build.gradle": uses("api 'g:rope:1'")}
    assert missing(machine.find(files)) == ["g:rope:1"]


def test_a_renamed_script_that_is_not_found_is_reported(machine: Machine) -> None:
    settings = 'include "winch"\nproject(":winch").buildFileName = "winch.groovy"'
    classpath = machine.find({"settings.gradle": settings, "winch/winch.groovy": uses("api 'g:rope:1'")})
    assert reasons(classpath) == ["buildFileName is set, and no project's script was found"]
