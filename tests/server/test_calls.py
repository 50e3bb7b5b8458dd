"""Resolved calls. In each source, `/*>Class.member*/` marks where a name must resolve, and to what."""

import random
import re
from pathlib import Path

import pytest
from workspaces import indexed, write

from concept_server.links.calls.edges import Calls
from concept_server.service import Service

MARK = re.compile(rb"/\*>(.*?)\*/")


class Project:
    """Names a row as `Class.member`, and the overloads after the first as `Class.member#2` and so on."""

    def __init__(self, root: Path, files: dict[str, str]) -> None:
        service = Service([write(root, files)])
        service.read()
        self.snapshot = service.scopes.snapshot()
        self.calls = Calls.of(self.snapshot)
        self.rows: dict[str, int] = {}
        live = self.snapshot.live.nonzero()[0].tolist()
        for row in sorted(live, key=lambda row: (self.snapshot.location(row)[1].path, row)):
            entry = self.snapshot.entry(row)
            name = first = f"{entry.container}.{entry.name}".lstrip(".")
            number = 1
            while name in self.rows:
                name = f"{first}#{(number := number + 1)}"
            self.rows[name] = row
        self.names = {row: name for name, row in self.rows.items()}

    def ask(self, question: str, name: str) -> list[str]:
        found = getattr(self.calls, question)(self.rows[name])
        return [self.names[getattr(each, "source", each)] for each in found]

    def check_marks(self) -> None:
        """Every marked call resolves as marked, nothing else does, and all three questions agree."""
        marked, found = set(), set()
        for row in self.names:
            path = self.snapshot.location(row)[1].path
            marks = MARK.finditer(self.snapshot.text(row).data)
            marked |= {(path, mark.end(), mark[1].decode()) for mark in marks}
            for site in self.calls.callees(row):
                found.add((path, site.offset, self.names[site.target]))
                assert self.calls.site(row, site.target)
                assert site in self.calls.callers(site.target)
        assert found == marked


LIBRARY = {
    "lib/Shape.java": "package lib; public interface Shape { double area(); }",
    "lib/Circle.java": """package lib;
        public class Circle implements Shape {
            public static final int SIDES = 0;
            public Circle() {}
            public Circle(int radius) { /*>Circle.Circle*/this(); }
            public double area() { return /*>Circle.secret*/secret(); }
            public Circle grown() { return this; }
            public String getLabel() { return ""; }
            public void setLabel(String label) {}
            public static Circle unit() { return null; }
            private int secret() { return 0; }
            void packaged() {}
            public static class Arc { public void draw() {} }
        }""",
    "lib/Square.java": "package lib; public class Square implements Shape { public double area() {} }",
    "lib/Box.java": """package lib;
        public class Box<T> {
            public T open() {}
            public void visit(java.util.function.Consumer<T> visitor) {}
            public static <U> U make(Class<U> type) {}
        }""",
    "other/Circle.java": "package other; public class Circle { public double area() {} }",
}
JAVA = {
    "declared types": "void f(Circle c, Shape s) { c./*>Circle.area*/area(); s./*>Shape.area*/area(); }",
    "hidden members": "void f(Circle c) { c.secret(); c.packaged(); secret(); }",
    "unknown receivers": "void f(Thing t) { t.area(); t.get().grown(); }",
    "wrong arity": "void f(Circle c) { c.area(1); }",
    "qualified names": """void f(other.Circle c) {
        c./*>Circle.area#2*/area(); lib.Circle./*>Circle.unit*/unit(); }""",
    "static imports": "void f() { /*>Circle.unit*/unit()./*>Circle.grown*/grown(); }",
    "nested types": "void f(Circle.Arc a) { a./*>Circle.Arc.draw*/draw(); }",
    "constructors": """void f() {
        new /*>Circle.Circle#2*/Circle(1); new /*>Square*/Square(); run(Square::/*>Square*/new); }""",
    "references": "void f() { run(Circle::/*>Circle.grown*/grown); }",
    "inference": """void f(Object o, Circle[] all, Map<String, List<Square>> map) {
        var c = (Circle) o; c./*>Circle.grown*/grown(); all[0]./*>Circle.grown*/grown();
        if (o instanceof Square s) s./*>Square.area*/area();
        for (var each : map.get("")) each./*>Square.area*/area();
        map.get("").stream().filter(x -> x./*>Square.area*/area() > 0); }""",
    "generics": """<S extends Shape> void f(Box<Square> box, S s) {
        box./*>Box.open*/open()./*>Square.area*/area(); s./*>Shape.area*/area();
        box./*>Box.visit*/visit(x -> x./*>Square.area*/area());
        Box./*>Box.make*/make(Circle.class)./*>Circle.grown*/grown(); }""",
    "shadowing": """Circle x; void f() {
        { Square x = null; x./*>Square.area*/area(); } x./*>Circle.area*/area(); }""",
    "overloads": """void g(int a) {} void g(String a) {} void g(Shape a) {}
        void g(Circle a) {} void g(int... a) {}
        void f(Circle c, Square s) { /*>A.g*/g('c'); /*>A.g#2*/g("" + 1); /*>A.g#3*/g(s); /*>A.g#4*/g(c);
        /*>A.g#5*/g(1, 2); g(unknown()); }""",
    "super": """class B extends Circle {
        B() { /*>Circle.Circle#2*/super(2); }
        public double area() { /*>Circle.grown*/grown(); super./*>Circle.area*/area(); } }""",
    "anonymous classes": """void f(Square s) { new /*>Circle.Circle*/Circle() {
        void g() { s./*>Square.area*/area(); /*>Circle.grown*/grown(); /*>A.f.h*/h(); /*>A.f*/f(s); }
        void h() {} }; }""",
    "initialisers": """Circle a = /*>Circle.unit*/unit(), b = a./*>Circle.grown*/grown();
        static { /*>Circle.unit*/unit(); }""",
    "enums": """enum E { /*>A.E.E*/X(1) { void g() { /*>A.E.h*/h(); } }; E(int a) {} void h() {} }
        void f() { E.X./*>A.E.h*/h(); }""",
    "records": "record R(Circle c) {} void f(R r) { r./*>A.R.c*/c()./*>Circle.grown*/grown(); }",
    "Lombok": """@Data @Builder static class D { private Circle main; } static class P { Circle main; }
        void f(D d, P p) { d./*>A.D.main*/getMain()./*>Circle.grown*/grown(); p.getMain();
        D.builder()./*>A.D.main*/main(null).build()./*>A.D.main*/setMain(null); }""",
}
KOTLIN = {
    "inference": """val kept = /*>Circle.Circle#2*/Circle(1)
        fun made() = kept./*>Circle.grown*/grown()
        fun f() { val c = /*>made*/made(); c./*>Circle.area*/area(); c.secret() }""",
    "aliases": "fun f(c: Round) = c./*>Circle.area#2*/area()",
    "default arguments": """fun g(a: Int, b: Int = 0, then: (Square) -> Unit) {}
        fun f() { /*>g*/g(1) { it./*>Square.area*/area() }; /*>g*/g(b = 1, a = 2, then = {}); g() }""",
    "extensions": """fun Shape.show() = /*>Shape.area*/area()
        fun String.show() {}
        fun f(c: Circle, n: Int) { c./*>show*/show(); ""./*>show#2*/show(); n.show() }""",
    "extensions of an unknown receiver": """fun Row.one() {}
        fun Row.two() {}
        fun Page.two() {}
        fun f() { load()./*>one*/one(); load().two() }""",
    "companions": """class K(val size: Int) { companion object { fun of() = /*>K*/K(1) } }
        object O { fun g() {} }
        fun f() { K./*>K.of*/of(); O./*>O.g*/g(); run(O::/*>O.g*/g) }""",
    "scope functions": """fun f(c: Circle?, all: List<Square>) {
        c?.let { it./*>Circle.grown*/grown() }?.apply { /*>Circle.area*/area() }
        with(all[0]) { /*>Square.area*/area() }
        all.forEach { each -> each./*>Square.area*/area() } }""",
    "delegates": """class K {
        val one by viewModels<Circle>()
        val two by viewModels<Square>({ parent() })
        val three by inject<Circle>(named) { given() }
        val four by lazy { Circle./*>Circle.unit*/unit() }
        fun f() { one./*>Circle.area*/area(); two./*>Square.area*/area(); three./*>Circle.area*/area() }
        fun g() = four./*>Circle.area*/area()
        }""",
    "results that a type argument names": """fun f() {
        hiltViewModel<Circle>()./*>Circle.area*/area()
        root.findViewById<Square>(id)./*>Square.area*/area()
        emptyList<Circle>().area() }""",
    "Compose's state": """fun f(c: Circle, squares: StateFlow<Square>) {
        val kept = remember(c) { c }
        var chosen by remember { mutableStateOf<Square?>(null) }
        val latest by rememberUpdatedState(c)
        val derived by remember { derivedStateOf { c } }
        val shown by squares.collectAsStateWithLifecycle()
        val holder = mutableStateOf(c)
        kept./*>Circle.area*/area(); chosen?./*>Square.area*/area(); latest./*>Circle.area*/area()
        derived./*>Circle.area*/area(); shown./*>Square.area*/area(); holder.area() }""",
    "Android's resource ids": """fun show(text: String) {}
        fun show(id: Int) {}
        fun f() { /*>show#2*/show(R.string.hello); /*>show#2*/show(android.R.string.ok) }""",
    "coroutine scopes": """suspend fun g(c: Circle) = coroutineScope { c }
        suspend fun f(all: List<Circle>) = all.forEach {
            supervisorScope { /*>g*/g(it)./*>Circle.area*/area(); it./*>Circle.area*/area() } }""",
    "smart casts": """fun f(s: Shape) {
        if (s is Circle) s./*>Circle.area*/area() else s./*>Shape.area*/area()
        when (s) { is Square -> s./*>Square.area*/area() } }""",
    "Java's getters": "fun f(c: Circle) { c./*>Circle.setLabel*/label = c./*>Circle.getLabel*/label }",
    "supertypes": """class K(s: Square) : /*>Circle.Circle#2*/Circle(1) {
        init { s./*>Square.area*/area() }
        override fun area() = super./*>Circle.area*/area()
        }""",
    "object expressions": """fun f(s: Square) = object : Shape {
        override fun area() = s./*>Square.area*/area()
        fun g() = /*>f.area*/area()
        }""",
}


def java(members: str) -> dict[str, str]:
    head = "package app;\nimport lib.*;\nimport static lib.Circle.unit;\n"
    return {"app/A.java": f"{head}class A {{\n{members}\n}}\n"}


def kotlin(declarations: str) -> dict[str, str]:
    return {"app/K.kt": f"package app\nimport lib.*\nimport other.Circle as Round\n{declarations}\n"}


@pytest.mark.parametrize("rule", JAVA)
def test_java(tmp_path: Path, rule: str) -> None:
    Project(tmp_path, LIBRARY | java(JAVA[rule])).check_marks()


@pytest.mark.parametrize("rule", KOTLIN)
def test_kotlin(tmp_path: Path, rule: str) -> None:
    Project(tmp_path, LIBRARY | kotlin(KOTLIN[rule])).check_marks()


def test_java_calls_kotlin(tmp_path: Path) -> None:
    files = kotlin("class K(val main: Circle)\nobject O { fun g() {} }\nfun top() {}") | java(
        """void f(K k) { k./*>K.main*/getMain()./*>Circle.grown*/grown(); k.setMain(null);
        O.INSTANCE./*>O.g*/g(); KKt./*>top*/top(); }"""
    )
    Project(tmp_path, LIBRARY | files).check_marks()


def test_the_nearest_module_wins(tmp_path: Path) -> None:
    tool = "package p; class Tool { static void use() {} }"
    user = "package p; class User { void f() { Tool./*>Tool.use#2*/use(); } }"
    Project(tmp_path, {"a/p/Tool.java": tool, "b/p/Tool.java": tool, "b/p/User.java": user}).check_marks()


def test_overrides_and_calls_through_them(tmp_path: Path) -> None:
    members = """void any(Shape s) { s.area(); }
        void square(Square s) { s.area(); }
        class B extends Circle { public double area() { return super.area(); } double area(int a) {} }
        Shape make() { return new Shape() { public double area() {} }; }"""
    project = Project(tmp_path, LIBRARY | java(members))
    assert project.ask("callers", "Circle.area") == ["A.any", "A.B.area"]
    assert project.ask("callers", "A.B.area") == ["A.any"]
    assert project.calls.site(project.rows["A.square"], project.rows["Circle.area"]) is None
    assert project.ask("overridden", "A.B.area") == ["Circle.area", "Shape.area"]
    assert project.ask("overridden", "A.B") == ["Circle", "Shape"]
    assert project.ask("implementations", "Shape") == ["A.B", "A.make", "Circle", "Square"]
    overrides = ["A.B.area", "A.make.area", "Circle.area", "Square.area"]
    assert project.ask("implementations", "Shape.area") == overrides


def test_users_constants_and_types(tmp_path: Path) -> None:
    files = kotlin('const val TOP = 1\nfun text() = "$TOP ${Circle.SIDES}"') | java(
        """@Getter List<Square> all;
        int f() { return Circle.SIDES; }
        int g(int SIDES, A a) { a.getAll(); return SIDES; }"""
    )
    project = Project(tmp_path, LIBRARY | files)
    calls, rows = project.calls, project.rows
    assert project.ask("users", "Circle.SIDES") == ["A.f", "text"]
    assert project.ask("users", "TOP") == ["text"]
    assert project.ask("users", "A.all") == ["A.g"]
    assert calls.type_of(rows["A.all"]) == rows["Square"]
    assert calls.type_named(rows["A.f"], "Circle.Arc") == rows["Circle.Arc"]
    assert calls.constant_named(rows["A.f"], "Circle.SIDES") == rows["Circle.SIDES"]
    assert calls.constant_named(rows["A.f"], "SIDES") is None
    assert calls.constant_named(rows["text"], "TOP") == rows["TOP"]


def test_cycles_end(tmp_path: Path) -> None:
    files = java(
        """class B extends C { void g() { /*>A.C.h*/h(); } } class C extends B { void h() {} }
        class D extends D.E { <T extends U, U extends T> void g(T t) { t.g(); } }"""
    ) | kotlin("val a = b\nval b = a\ntypealias X = Y\ntypealias Y = X\nfun f(x: X) { a.g(); x.g() }")
    Project(tmp_path, files).check_marks()


@pytest.mark.parametrize(
    ("language", "start"), [(java, "void f(W<A> w) { w"), (kotlin, "fun f(w: W<A>) { w")]
)
def test_a_long_chain(tmp_path: Path, language, start: str) -> None:
    wrapper = {"app/W.java": "package app; class W<T> { W<W<T>> wrap() {} void end() {} }"}
    project = Project(tmp_path, wrapper | language(start + ".wrap()" * 20_000 + ".end(); }"))
    source = project.rows.get("f", project.rows.get("A.f"))
    assert project.calls.site(source, project.rows["W.end"])
    assert len(project.calls.callees(source)) == 20_001


@pytest.mark.parametrize("seed", range(3))
def test_broken_code_gives_only_sites_that_lie_in_their_source(tmp_path: Path, seed: int) -> None:
    chance, files = random.Random(seed), dict(LIBRARY)
    sources = [*map(java, JAVA.values()), *map(kotlin, KOTLIN.values())]
    for number, source in enumerate(sources * 4):
        [(path, text)] = source.items()
        pieces = re.findall(r"\w+|\s+|.", MARK.sub(b"", text.encode()).decode())
        for _ in range(chance.randint(1, 5)):
            place = chance.randrange(len(pieces))
            pieces[place : place + chance.randint(0, 3)] = chance.choices(pieces, k=chance.randint(0, 2))
        files[f"m{number}/{path}"] = "".join(pieces)
    project = Project(tmp_path, files)
    calls, sites = project.calls, []
    for row in project.names:
        sites += calls.callees(row) + calls.callers(row) + calls.users(row)
        assert {*calls.implementations(row), *calls.overridden(row), calls.type_of(row)} <= {
            *project.names,
            None,
        }
    assert sites
    for source, _, offset in sites:
        text, entry = project.snapshot.text(source), project.snapshot.entry(source)
        assert text.offset(entry.start) <= offset <= text.offset(entry.end)


def test_too_many_namesakes_are_not_dropped_in_silence(tmp_path) -> None:
    files = {f"C{n}.java": f"class C{n} {{ void go() {{}} void run() {{ go(); }} }}" for n in range(60)}
    assert "followed only 50 declarations called go" in indexed(write(tmp_path, files)).ask("callers:go").note
