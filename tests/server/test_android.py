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
        <string name="soak">Soak all the roots</string>
        <string name="depth">How deep is the soil?</string>
        <string name="frost">Guard against frost. Costs some water.</string>
        <string name="hail">Cover up in hail</string>
        <string name="about">All about this garden</string>
        <string name="motto">Weeds are flowers too</string>
        <string name="rake">Gather fallen leaves</string>
        <string name="noon">In the midday sun</string>
        <string-array name="hours"><item>@string/noon</item></string-array>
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
    "app/src/main/res/menu/bed.xml": '<menu><item android:id="@+id/go" android:title="@string/soak"/></menu>',
    "app/src/main/res/layout-land/bed_form.xml": """<LinearLayout>
        <Frame android:hint="@string/depth"><EditText android:id="@+id/first_box"/></Frame>
        <Row android:id="@+id/row"><Label android:id="@+id/label" android:text="@string/rake"/></Row>
        <TextView android:text="@string/motto"/>
        <TextView android:id="@+id/sample" tools:text="@string/motto"/>
        </LinearLayout>""",
    "app/src/main/res/xml/settings.xml": """<PreferenceScreen>
        <Switch android:key="p1" android:summary="@string/frost"/>
        <Switch app:key="@string/p2" app:title="@string/hail"/>
        <List android:key="p3" android:entries="@array/hours"/>
        </PreferenceScreen>""",
    "app/src/main/AndroidManifest.xml": """<manifest>
        <activity android:name=".ui.Views" android:label="@string/about"/>
        </manifest>""",
    CODE + "Views.kt": """package garden

class Views {
    fun seventh() = BedFormBinding.inflate(inflater)
    fun eighth() = binding.firstBox.text + binding.sample
    fun ninth(item: MenuItem) = item.itemId == R.id.go
    fun tenth() = stored.getBoolean("p1", false)
    fun eleventh() = stored.getBoolean(getString(R.string.p2), false)
    fun twelfth() = stored.getString("p3", "")
    fun thirteenth() = findViewById<View>(R.id.row)
}
""",
    CODE + "Elsewhere.kt": "package garden\n\nfun howDeepIsTheSoil() = binding.firstBox",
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
        ("Soak all the roots", "ninth", "soak in values/strings.xml", 6),
        ("How deep is the soil?", "eighth", "depth in values/strings.xml", 5),
        ("Weeds are flowers too", "seventh", "motto in values/strings.xml", 4),
        ("Guard against frost", "tenth", "frost in values/strings.xml", 7),
        ("Cover up in hail", "eleventh", "hail in values/strings.xml", 8),
        ("In the midday sun", "twelfth", "noon in values/strings.xml", 9),
        ("Gather fallen leaves", "thirteenth", "rake in values/strings.xml", 10),
        ("R.plurals.n_dry", "First", "n_dry in the resources", 5),
    ],
)
def test_a_text_is_followed_through_what_refers_to_it(
    service: Searcher, query: str, name: str, reason: str, line: int
) -> None:
    best = service.ask(query).results[0]
    assert (best.name, best.reasons[0], best.match.start.line + 1) == (name, ("text", reason), line)


def test_words_of_a_text_lead_to_its_code_if_nothing_else_fits(service: Searcher) -> None:
    assert service.ask("fallen leaves").results[0].name == "thirteenth"


def test_a_screens_title_leads_to_its_class(service: Searcher) -> None:
    assert service.ask("All about this garden").results[0].name == "Views"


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
