"""A few characters are too little to tell an encoding by, but the build may name it."""

from pathlib import Path

import pytest
from workspaces import indexed, refreshed, write

COMPILER = "<plugin><artifactId>maven-compiler-plugin</artifactId><configuration>{}</configuration></plugin>"
PROPERTY = "<project.build.sourceEncoding>{}</project.build.sourceEncoding>"
BUILDS = {
    "Maven's property": {"app/pom.xml": f"<!-- {PROPERTY.format('Big5')} -->" + PROPERTY.format("GBK")},
    "the compiler plugin": {
        "app/pom.xml": PROPERTY.format("UTF-8")
        + "<own>GBK</own>"
        + COMPILER.format("<encoding>${own}</encoding>")
    },
    "a POM above": {"pom.xml": PROPERTY.format("gb2312"), "app/pom.xml": "<parent></parent>"},
    "a parent beside": {
        "parent/pom.xml": PROPERTY.format("GBK"),
        "app/pom.xml": "<parent><relativePath>../parent/pom.xml</relativePath></parent>",
    },
    "Groovy": {
        "build.gradle": "// options.encoding = 'Big5'\nsubprojects { compileJava.options.encoding = 'GBK' }"
    },
    "Kotlin": {"app/build.gradle.kts": 'tasks.withType<JavaCompile> { options.encoding = "GBK" }'},
    "a variable": {"app/build.gradle": "def own = 'GBK'\n[compileJava]*.options*.encoding = own"},
    "the daemon": {"gradle.properties": "org.gradle.jvmargs=-Xmx2g -Dfile.encoding=GBK"},
}


def source(root: Path, doc: str, encoding: str) -> Path:
    file = write(root, {"app/src/K.java": ""}) / "app/src/K.java"
    file.write_bytes(f"class K {{\n    /** {doc} */\n    void act() {{ }}\n}}\n".encode(encoding))
    return root


def summary(service) -> str:
    return service.ask("act").results[0].summary


@pytest.mark.parametrize("build", BUILDS.values(), ids=BUILDS)
def test_each_way_to_declare_it(tmp_path: Path, build: dict[str, str]) -> None:
    source(write(tmp_path, build), "退款", "gbk")
    assert [summary(indexed(root)) for root in (tmp_path, tmp_path / "app/src")] == ["退款", "退款"]


@pytest.mark.parametrize(
    ("declared", "real"),
    [("GBK", "utf-8"), ("GBK", "utf-16"), ("ISO-8859-1", "utf-8-sig"), ("UTF-8", "gbk"), ("nonsense", "gbk")],
)
def test_a_file_that_ignores_its_build(tmp_path: Path, declared: str, real: str) -> None:
    doc = "计算订单的大小，并且把结果返回给调用这个方法的程序"
    assert summary(indexed(source(write(tmp_path, {"pom.xml": PROPERTY.format(declared)}), doc, real))) == doc


def test_files_are_read_again_when_the_build_changes(tmp_path: Path) -> None:
    service = indexed(
        source(write(tmp_path, {"pom.xml": PROPERTY.format("ISO-8859-1")}), "返品", "shift_jis")
    )
    assert summary(service) != "返品"
    write(tmp_path, {"pom.xml": PROPERTY.format("MS932")})
    assert summary(refreshed(service)) == "返品"
