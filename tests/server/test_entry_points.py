"""What a user pastes leads to the code. The methods' names give nothing away."""

from pathlib import Path

import pytest
from application import APPLICATION, JAVA
from hypothesis import given
from hypothesis import strategies as st
from workspaces import SHOP, Searcher, indexed, write

from concept_server.links.entry_points.requests import fit
from concept_server.links.entry_points.texts import lead_of


@pytest.fixture(scope="module")
def service(tmp_path_factory: pytest.TempPathFactory) -> Searcher:
    return indexed(
        write(
            tmp_path_factory.mktemp("application"),
            APPLICATION | {p.replace("shop/", "old/"): t for p, t in SHOP.items()},
        )
    )


@pytest.mark.parametrize(
    ("query", "title", "route"),
    [
        ("GET /api/orders", "OrderController.one", "GET /api/orders"),
        ("get /legacy/17", "OrderController.two", "GET /legacy/{id:\\d+}"),
        ("/api/orders/latest", "OrderController.three", "GET /api/orders/latest"),
        (
            "POST https://host/shop/api/orders/42/refund?x=1",
            "OrderController.four",
            "POST|PUT /api/orders/{id}/refund",
        ),
        (
            "curl -X DELETE -H 'A: b/c' localhost:8080/api/orders/7",
            "OrderController.five",
            "DELETE /api/orders/{id}",
        ),
        (
            '::1 - - [1/Jan/2027] "GET /ctx/api/orders/count HTTP/1.1" 200',
            "Crud.six",
            "GET /api/orders/count",
        ),
        ("https://host/rest/files/a/b%20c.txt", "Files.seven", "GET /files/{path: .+}"),
        ("Since today PUT /files fails with 500", "Files.eight", "PUT /files"),
        ("GET /v2/carts/ada?page=2", "Carts.nine", "GET /v2/carts/{owner}{?page}"),
        ("curl -d a=1 http://host/app/export/2027/all", "Export.doPost", "POST /export/**"),
        ("GET /reports/all.csv", "Export.doGet", "GET /**/*.csv"),
    ],
)
def test_a_request_finds_its_handler(service: Searcher, query: str, title: str, route: str) -> None:
    best = service.ask(query).results[0]
    assert (best.title, best.route, best.reasons[0]) == (title, route, ("route", route))


def test_a_handler_shows_its_route_however_it_was_found(service: Searcher) -> None:
    routes = [service.ask(f"OrderController.{name}").results[0].route for name in ("three", "five", "audit")]
    assert routes == ["GET /api/orders/latest", "DELETE /api/orders/{id}", ""]


@pytest.mark.parametrize(
    ("query", "name", "why", "line"),
    [
        (
            "Order 7781 is too old to be paid back, by 3 days",
            "start",
            "shows refund.late in messages.properties",
            8,
        ),
        (
            "Die Frist für Auftrag A-7 ist seit 12 Tagen um",
            "start",
            "shows refund.late in messages_de.properties",
            8,
        ),
        ("订单7781已超过退款期限", "start", "shows refund.late in messages_zh_CN.properties", 8),
        ("too old to be paid back", "start", "shows refund.late", 8),
        ("Auftrag A-7 ist seit 12 Tagen", "start", "shows refund.late in messages_de", 8),
        ('"ist seit"', "start", "shows refund.late", 8),
        ("Don't wait, only 3 left", "ten", "shows items_left in values/strings.xml", 7),
        ("Your goods got soaked on the way", "twelve", "shows error.wet", 15),
        ("That parcel has left the depot", "GONE", 'holds "That parcel', 2),
        ("Error 410: That parcel has left the depot", "start", "shows GONE", 10),
        ("shop.refund.E42", "start", "key shop.refund.E42", 11),
        ("shop.refund.max-days=7", "days", "key shop.refund.max-days in application.yml", 3),
        ("SHOP_REFUND_MAXDAYS", "days", "key shop.refund.max-days", 3),
        ("REFUND_WINDOW=9", "days", "key shop.refund.max-days", 3),
        ("shop:\n  limits:\n    retry:\n      max-attempts: 3", "maxAttempts", "key shop.limits", None),
        ("shop.limits.by-bank.acme.maxAttempts", "maxAttempts", "key shop.limits", None),
        (
            "==>  Preparing: select s.id, s.amount from shelf s where s.id = ?",
            "fourteen",
            "SQL: Stock.xml:5",
            None,
        ),
        ("SELECT s.id, s.amount FROM shelf s WHERE s.amount < 4", "fifteen", "SQL: Stock.xml:6", None),
        ("delete from shelf where amount = 0", "sixteen", "SQL: the statement", 6),
        (
            "Hibernate: update t_purchase o1_0 set total=0 where o1_0.own_c=?",
            "thirteen",
            "SQL: the statement",
            5,
        ),
        ("select o1_0.total from t_purchase o1_0 where o1_0.own_c=?", "findByOwner", "SQL: derived", None),
        (
            "select * from t_purchase where own_c=? and total>?",
            "findByOwnerAndTotalGreaterThan",
            "SQL: derived",
            None,
        ),
        ("from shelf s where s.amount < 4", "fifteen", "SQL: Stock.xml:6", None),
        ("SELECT COUNT(code) FROM Crate", "one", "SQL: the statement", 5),
        ("UPDATE Crate SET weight=? WHERE code=?", "two", "SQL: the statement", 9),
        ("UPDATE Crate SET label=? WHERE code=?", "three", "SQL: the statement", 13),
        ("DELETE FROM Crate WHERE code=7", "four", "SQL: the statement", 15),
        ("12 Query TRUNCATE TABLE Crate", "five", "SQL: the statement", 16),
        ("T_PURCHASE", "Order", "SQL: table t_purchase", None),
    ],
)
def test_text_keys_and_sql(service: Searcher, query: str, name: str, why: str, line: int | None) -> None:
    best = service.ask(query).results[0]
    assert (best.name, best.why[: len(why)], best.match and best.match.start.line + 1) == (name, why, line)


@pytest.mark.parametrize(
    ("key", "user"), [("shop.refund.max-days", "start"), ("shop.limits.retry.max-attempts", "eleven")]
)
def test_what_acts_on_a_setting_comes_next(service: Searcher, key: str, user: str) -> None:
    assert service.ask(key).results[1].name == user


TRACE = (
    """org.springframework.web.util.NestedServletException: Request failed
\tat shop.Carts$total$1.invoke(Carts.kt:9)
\tat shop.Carts.getTotal(Carts.kt:8)
\tat java.base/java.lang.Thread.run(Thread.java:833)
Caused by: shop.Refused: no
\tat app//shop.BankRefunds.start(BankRefunds.java:{})
\tat shop.BankRefunds$$SpringCGLIB$$0.start(<generated>)
\tat shop.OrderController.lambda$four$0(OrderController.java:{})
\tat shop.Carts.nine$lambda$1(Carts.kt:6)
\tat other.Files.seven(Files.java:4)
"""
    + "\tat org.apache.catalina.core.ApplicationFilterChain.doFilter(ApplicationFilterChain.java:166)\n" * 300
)


@pytest.mark.parametrize("lines", [(10, 15), (14, 90)], ids=["as built", "drifted"])
def test_a_trace_lists_the_projects_frames_from_the_root_cause(service: Searcher, lines) -> None:
    results = service.ask(TRACE.format(*lines)).results
    frames = [(r.name, r.match.start.line + 1) for r in results if r.reasons[0].kind == "frame"]
    assert frames == [("start", 10), ("four", 15), ("nine", 6), ("total", 9)]
    assert [result.name for result in results[:4]] == [name for name, _ in frames]


@pytest.mark.parametrize(
    ("above", "reason"),
    [
        ("", "where it was thrown"),
        (
            "\tat java.util.Objects.requireNonNull(Objects.java:208)\n",
            "the project's frame 1 from the root cause",
        ),
    ],
)
def test_only_the_top_frame_threw(service: Searcher, above: str, reason: str) -> None:
    trace = f"java.lang.NullPointerException\n{above}\tat shop.BankRefunds.start(BankRefunds.java:10)"
    assert service.ask(trace).results[0].reasons[0] == ("frame", reason)


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ('"took the transfer"', ["BankRefunds.start"]),
        ('"ook the transf"', ["BankRefunds.start"]),
        ('"money back"', ["Refunds.start"]),
        ('"The bank took the transfer 42"', ["BankRefunds.start"]),
        ('"took The transfer"', []),
        ('"took the transfer" lang:kotlin', []),
    ],
)
def test_quotes_mean_exactly_this_text(service: Searcher, query: str, titles: list[str]) -> None:
    assert [result.title for result in service.ask(query).results] == titles


def test_a_name_goes_before_a_string_that_spells_it(tmp_path: Path) -> None:
    code = 'class A { void flush() { } void run() { call("flush"); } }'
    assert [r.name for r in indexed(write(tmp_path, {"A.java": code})).ask("flush").results[:2]] == [
        "flush",
        "run",
    ]


def test_an_override_is_found_by_the_documentation_that_it_inherits(service: Searcher) -> None:
    first, second = service.ask("give the money back to the customer").results[:2]
    assert (first.title, second.title) == ("Refunds.start", "BankRefunds.start")
    assert second.reasons[0] == ("inherits", "Refunds.start")


@pytest.mark.parametrize(
    ("query", "line"),
    [("The bank took the transfer 42", 12), ("BankRefunds.start", None), ("where is ageOf used", 6)],
)
def test_the_line_that_answers(service: Searcher, query: str, line: int | None) -> None:
    match = next(r for r in service.ask(query).results if r.title == "BankRefunds.start").match
    assert (match and match.start.line + 1) == line
    assert not match or match.text == APPLICATION[JAVA + "BankRefunds.java"].split("\n")[line - 1].strip()


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("callers:BankRefunds.start", {("OrderController.four", 15), ("Carts.nine", 6)}),
        ("who calls Refunds#start?", {("OrderController.four", 15), ("Carts.nine", 6)}),
        ("callers:BankRefunds.start lang:kotlin", {("Carts.nine", 6)}),
        ("callers:BankRefunds.audit", set()),
        ("callers:Problem.GONE", {("BankRefunds.start", 10)}),
        ("callees:OrderController.four", {("OrderController.audit", None), ("Refunds.start", None)}),
        ("implementations:Refunds.start", {("BankRefunds.start", None)}),
        ("implementations:shop.Crud", {("OrderController", None)}),
    ],
)
def test_relations(service: Searcher, query: str, found: set) -> None:
    assert {(r.title, r.match and r.match.start.line + 1) for r in service.ask(query).results} == found


def test_other_words_rank_within_a_relation_and_an_unknown_name_is_called_that(service: Searcher) -> None:
    for words, order in (("carts of an owner", ["nine", "four"]), ("audit an order", ["four", "nine"])):
        assert [result.name for result in service.ask(f"callers:Refunds.start {words}").results] == order
    for words in "", " parcel":
        assert service.ask(f"callers:Refunds.start{words}", limit=1).note == "showing 1 of 2"
    answer = service.ask("callers:Refunds.stop")
    assert (answer.results, answer.note) == ([], "no declaration is called Refunds.stop")
    assert service.ask("who calls customers").results


def test_a_reason_claims_no_call_that_only_a_name_suggests(service: Searcher) -> None:
    results = service.ask("audit the refund of an order", 30).results
    callers = {r.title: text for r in results for kind, text in r.reasons if kind == "calledBy"}
    assert "BankRefunds.audit" in [result.title for result in results] and "BankRefunds.audit" not in callers


SEGMENTS = st.lists(st.from_regex(r"[a-z0-9]{1,6}", fullmatch=True), max_size=6)


@given(SEGMENTS, SEGMENTS, st.randoms())
def test_a_template_fits_its_own_path_under_any_context(context, path, dice) -> None:
    template = "/".join(dice.choice([each, "{id}"]) for each in path)
    assert fit("/".join(path), (*context, *path)) >= fit(template, (*context, *path))
    assert fit(template + "/-", (*context, *path)) is None


@given(
    st.lists(st.sampled_from(["Parcel", "was", "lost", "near", "{0}", "%s", "%1$d"]), min_size=1, max_size=8)
)
def test_a_text_is_known_with_its_variables_filled_in(pieces: list[str]) -> None:
    template = " ".join(["Sorry", "about", "that:", *pieces])
    assert (
        lead_of(" ".join(["Sorry about that:", *("17" if p[0] in "{%" else p for p in pieces)]), template)
        >= 10
    )


@given(
    st.text("GET /{}*\"'()$:.=,@\\ aZ1\n#%", max_size=60),
    st.sampled_from(["", "select a from ", "at a.B.c(", "curl "]),
)
def test_any_pasted_text_is_answered(service: Searcher, text: str, start: str) -> None:
    scores = [result.score for result in service.ask(f"{start}{text} x").results]
    assert scores == sorted(scores, reverse=True)
