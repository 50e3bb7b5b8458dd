"""Routes that no annotation gives. The methods' names say nothing of them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from workspaces import Searcher, indexed, write

from concept_server.links.entry_points.routes.written_calls import calls_in
from concept_server.links.entry_points.values import Token
from concept_server.service import omissions, workspace_graph

FILES = {
    "src/main/java/Functions.java": """class Functions {
    static final String BEDS = "/beds";
    RouterFunction<ServerResponse> first(Handlers handlers) {
        return route()
            .PUT("plants/{name}/water", handlers::one, docs -> docs.tag("plants"))
            .path("/sheds", builder -> builder
                .GET(accept(JSON), this::two)
                .POST("/{id}/lock", request -> ok().body(Functions::two)))
            .build();
    }
    RouterFunction<ServerResponse> second(Handlers handlers) {
        return nest(path(BEDS), route(GET("/{id}").and(accept(JSON)), handlers::three)
            .andRoute(DELETE("/{id}"), handlers::four));
    }
    void third(Javalin app, Router router, Handlers handlers) {
        app.get("/hoses/{id}", context -> context.result("hose"));
        router.post("/taps/:id/open").handler(handlers::five);
    }
    void notRoutes(Map<String, String> map, RestTemplate rest) {
        map.put("/gates", cache.get("gates", key -> "anon"));
        rest.delete("/gates/{id}", map.get("/gates"));
    }
    Response two(Request request) { return null; }
}
class Handlers {
    Response one(Request request) { return null; }
    Response three(Request request) { return null; }
    Response four(Request request) { return null; }
    void five(Context context) { }
}""",
    "src/main/kotlin/Routing.kt": """fun Route.fourth() {
    authenticate("keeper") {
        route("/seeds") {
            get { call.respond(all()) }
            route("{id}") {
                post("sow/{depth?}") { call.respond(1) }
            }
        }
    }
    get("/photos/{path...}") { call.respond(2) }
}
fun fifth(handlers: Handlers) = coRouter {
    "/ponds".nest {
        accept(JSON).nest { PATCH("/{id}", handlers::one) }
    }
}
suspend fun notARoute(client: HttpClient) = client.get("/gates") { header("a", "b") }
""",
    "contract/api/garden.yaml": """openapi: 3.0.1
paths:
  /v1.2/trees/{id}:
    parameters: [{name: id, in: path}]
    get: {operationId: sixth-of-all}
    delete:
      operationId: seventh
""",
    "chart/templates/api/service.yaml": "{{- if .Values.enabled }}\nkind: Service\n{{- end }}\n",
    "src/main/resources/application-swagger.yml": "swagger:\n  shown-to: all\n",
    "src/main/java/Trees.java": """@RestController class Trees implements TreesApi {
    public Tree sixthOfAll(long id) { return null; }
}
class Felling implements TreesApiDelegate {
    @Override public void seventh(long id) { }
}
class Forest implements Woodland {
    @Value("${swagger.shown-to}") String audience;
    @Override public void seventh(long id) { }
}""",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return write(tmp_path_factory.mktemp("routes").resolve(), FILES)


@pytest.fixture(scope="module")
def service(root: Path) -> Searcher:
    return indexed(root)


@pytest.mark.parametrize(
    ("query", "name", "route", "line"),
    [
        ("PUT /garden/plants/fern/water", "one", "PUT /plants/{name}/water", None),
        ("GET /sheds", "two", "GET /sheds", None),
        ("POST /sheds/4/lock", "first", "POST /sheds/{id}/lock", 8),
        ("GET /beds/4", "three", "GET /beds/{id}", None),
        ("DELETE /beds/4", "four", "DELETE /beds/{id}", None),
        ("https://host/hoses/4", "third", "GET /hoses/{id}", 16),
        ("POST /taps/4/open", "five", "POST /taps/:id/open", None),
        ("GET /seeds", "fourth", "GET /seeds", 4),
        ("POST /seeds/4/sow", "fourth", "POST /seeds/{id}/sow/{depth?}", 6),
        ("GET /photos/2027/a.png", "fourth", "GET /photos/{path...}", 10),
        ("PATCH /ponds/4", "one", "PATCH /ponds/{id}", None),
        ("GET /garden/v1.2/trees/4", "sixthOfAll", "GET /v1.2/trees/{id}", None),
        ("DELETE /v1.2/trees/4", "seventh", "DELETE /v1.2/trees/{id}", None),
    ],
)
def test_a_request_finds_its_handler(
    service: Searcher, query: str, name: str, route: str, line: int | None
) -> None:
    answer = service.ask(query)
    best = answer.results[0]
    assert (best.name, best.route, answer.confident) == (name, route, True)
    assert (best.match and best.match.start.line + 1) == line


@pytest.mark.parametrize("query", ["PUT /gates", "DELETE /gates/4", "GET /gates"])
def test_a_map_or_a_client_handles_nothing(service: Searcher, query: str) -> None:
    assert not any(result.route for result in service.ask(query).results if result.name.startswith("not"))


@pytest.mark.parametrize(
    ("name", "routes"),
    [
        ("one", ["PUT /plants/{name}/water", "PATCH /ponds/{id}"]),
        ("two", ["GET /sheds"]),
        ("fourth", ["GET /seeds", "POST /seeds/{id}/sow/{depth?}", "GET /photos/{path...}"]),
        ("sixthOfAll", ["GET /v1.2/trees/{id}"]),
        ("notRoutes", []),
    ],
)
def test_the_graph_shows_the_routes_that_lead_to_a_method(
    service: Searcher, root: Path, name: str, routes: list[str]
) -> None:
    method = service.ask(name).results[0]
    graph = workspace_graph(service, root / method.path, (method.name_start.line, 0), ["incoming"])
    assert [each.title for each in graph.neighbours["incoming"] if each.kind == "route"] == routes


def test_only_the_implementation_of_a_contract_shows_its_route(service: Searcher) -> None:
    routes = [service.ask(f"{owner}.seventh").results[0].route for owner in ("Felling", "Forest")]
    assert routes == ["DELETE /v1.2/trees/{id}", ""]


def test_other_yaml_is_not_taken_for_a_contract(service: Searcher) -> None:
    assert service.ask("SWAGGER_SHOWNTO").results[0].reasons[0].text.endswith("in application-swagger.yml")
    assert not omissions(service).skipped


@pytest.mark.parametrize("query", ["GET /sheds/4/paint/red", "curl -X POST http://host/plants/fern/prune"])
def test_a_request_that_no_route_fits_is_called_that(service: Searcher, query: str) -> None:
    assert service.ask(query).doubt.startswith("found no route for this request in ")


@given(st.lists(st.sampled_from(["(", ")", "{", "}", "[", "get", ".nest", ",", '"/a"', "->"]), max_size=40))
def test_any_brackets_give_calls_that_know_their_place(texts: list[str]) -> None:
    calls = calls_in([Token(text, offset) for offset, text in enumerate(texts)])
    assert all(call.beside(0, 1) == [call] for call in calls)
