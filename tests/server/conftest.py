from pathlib import Path

import pytest
from command_line import Cli

from concept_model.declarations import Declaration
from concept_model.embedder import Embedder

pytest.register_assert_rewrite("workspaces", "editor", "archives")


@pytest.fixture
def shop(tmp_path: Path) -> Path:
    from workspaces import SHOP, write

    return write(tmp_path.resolve() / "my shöp", SHOP)


@pytest.fixture
def cli(shop: Path, capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch) -> Cli:
    monkeypatch.chdir(shop)
    return Cli(capsys, monkeypatch)


@pytest.fixture
def home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A home folder with a Maven repository, and a small JDK in place of any real one."""
    from archives import JDK, jar

    home = tmp_path.resolve() / "home"
    jar(home / "jdk/lib/src.zip", JDK)
    (home / "jdk/release").write_text('JAVA_VERSION="99.0.1"\n')
    for name, value in {"HOME": home, "USERPROFILE": home, "JAVA_HOME": home / "jdk"}.items():
        monkeypatch.setenv(name, str(value))
    for name in ("MAVEN_OPTS", "MAVEN_ARGS", "GRADLE_USER_HOME"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def embedded(monkeypatch: pytest.MonkeyPatch) -> list[str]:
    """The names of the declarations that this process gives to the model, in order."""
    seen: list[str] = []
    embed = Embedder.embed

    def recording(self: Embedder, declarations: list[Declaration], *graphs) -> object:
        seen.extend(declaration.name for declaration in declarations)
        return embed(self, declarations, *graphs)

    monkeypatch.setattr(Embedder, "embed", recording)
    return seen
