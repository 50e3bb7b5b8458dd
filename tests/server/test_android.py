"""What an Android developer pastes: a screen's text, a resource's name, or a trace from logcat."""

import pytest
from workspaces import Searcher, indexed, write

CODE = "app/src/main/kotlin/garden/"
FILES = {
    "app/src/main/res/values/strings.xml": """<resources>
        <string name="one_bed">%1$d thirsty bed</string>
        <string name="many_beds">%1$d thirsty beds</string>
        <string name="dawn">Shortly before sunrise</string>
        <string name="early">@string/dawn</string>
        <string name="ring">@string/round</string>
        <string name="round">@string/ring</string>
        <plurals name="n_dry">
            <item quantity="one">@string/one_bed</item>
            <item quantity="other">@string/many_beds</item>
        </plurals>
        <string-array name="times"><item>@string/early</item></string-array>
        </resources>""",
    "app/src/main/res/values-de/strings.xml": """<resources>
        <string name="many_beds">%1$d durstige Beete</string>
        </resources>""",
    CODE + "Screens.kt": """package garden

@Composable
fun First(count: Int) {
    Text(pluralStringResource(R.plurals.n_dry, count))
    DisposableEffect(count) {
        onDispose { stop() }
    }
}

@Composable
fun Second() {
    Menu(stringArrayResource(R.array.times))
    LaunchedEffect(Unit) { start() }
}

class Model {
    val third = beds.map { it.size }
    fun fourth() = getString(R.string.ring)
}
""",
    "other/src/main/kotlin/aside/Screens.kt": "package aside\n" + "\nfun other() = 0" * 20,
    CODE + "Storage.kt": """package garden

@Dao
interface BedDao {
    @Insert suspend fun fifth(bed: Bed)
    @Delete suspend fun sixth(bed: Bed)
}
""",
}
LOGCAT = "2027-01-03 09:12:44.120 812-840 AndroidRuntime garden E  "


@pytest.fixture(scope="module")
def service(tmp_path_factory: pytest.TempPathFactory) -> Searcher:
    return indexed(write(tmp_path_factory.mktemp("android"), FILES))


@pytest.mark.parametrize(
    ("query", "name", "reason", "line"),
    [
        ("12 thirsty beds", "First", "many_beds in values/strings.xml", 5),
        ("3 durstige Beete", "First", "many_beds in values-de/strings.xml", 5),
        ("Shortly before sunrise", "Second", "dawn in values/strings.xml", 13),
        ("@string/many_beds", "First", "many_beds in values/strings.xml", 5),
        ("garden.R.string.round", "fourth", "round in the resources", 19),
        ("R.plurals.n_dry", "First", "n_dry in the resources", 5),
    ],
)
def test_a_text_is_followed_through_what_refers_to_it(
    service: Searcher, query: str, name: str, reason: str, line: int
) -> None:
    best = service.ask(query).results[0]
    assert (best.name, best.reasons[0], best.match.start.line + 1) == (name, ("text", reason), line)


@pytest.mark.parametrize(
    ("frame", "name", "line"),
    [
        ("ScreensKt$Second$1$1.invokeSuspend(Screens.kt:14)", "Second", 14),
        ("ScreensKt$Second$1$1.invokeSuspend(Screens.kt:6)", "Second", None),
        ("ComposableSingletons$ScreensKt$lambda-3$1.invoke(Screens.kt:13)", "Second", 13),
        ("ScreensKt$First$1$invoke$$inlined$onDispose$1.dispose(Effects.kt:14)", "First", 7),
        ("Model$special$$inlined$map$1$2.emit(Emitters.kt:223)", "Model", 18),
        ("Model.fourth(SourceFile:2)", "fourth", None),
        ("BedDao_Impl.sixth$lambda$1(BedDao_Impl.kt:5)", "sixth", None),
        ("BedDao_Impl$4.call(BedDao_Impl.java:5)", "BedDao", None),
    ],
)
def test_a_frame_of_generated_code_leads_to_what_was_written(
    service: Searcher, frame: str, name: str, line: int | None
) -> None:
    trace = f"{LOGCAT}java.lang.IllegalStateException\n{LOGCAT}\tat garden.{frame}"
    best = service.ask(trace).results[0]
    assert (best.name, best.reasons[0].kind) == (name, "frame")
    assert line is None or best.match.start.line + 1 == line
