import pytest
from workspaces import SHOP, Searcher, indexed, names, write

from concept_model.words import words
from concept_server.store.keyword_words import keyword_words

CHECKS = """class Checks {
    static final String FULL = "购物车已满";
    void a() { throw new IllegalStateException("仓库库存不足无法发货"); }
    void b(String n) { throw new IllegalStateException("用户" + n + "密码已经过期请重新设置"); }
    /** 计算跨境包裹的运费 */
    int c() { return 1; }
    void d() { /* 加上关税之后再返回 */ }
    void e() { log("解析Yaml文件时缺少tenantId字段"); }
    void f(int n) { log("注文{}の在庫が見つかりませんでした", n); }
    void g() { log("주문이 취소되었습니다"); }
    void h() { log("값이 없습니다"); }
    void i() { log("ไม่พบข้อมูลลูกค้าในระบบ"); }
    void j() { log("भुगतान विफल रहा"); }
    void k() { throw new IllegalStateException(FULL); }
    /** 用户密码已经过期时请重新设置密码 */
    void l() {}
    void 查询退款记录() {}
}"""


@pytest.fixture(scope="module")
def service(tmp_path_factory: pytest.TempPathFactory) -> Searcher:
    return indexed(write(tmp_path_factory.mktemp("scripts"), SHOP | {"Checks.java": CHECKS}))


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("发货", "a"),
        ("库存不足", "a"),
        ("运费", "c"),
        ("税", "d"),
        ("yaml", "e"),
        ("缺少tenantId", "e"),
        ("在庫", "f"),
        ("주문을", "g"),
        ("취소", "g"),
        ("값을", "h"),
        ("ลูกค้า", "i"),
        ("भुगतान", "j"),
        ("购物车 kind:method", "k"),
        ("退款", "查询退款记录"),
        ("查询退款记录", "查询退款记录"),
    ],
)
def test_a_word_is_found_inside_longer_text(service: Searcher, query: str, name: str) -> None:
    assert names(service, query)[0] == name


@pytest.mark.parametrize(
    ("pasted", "name"),
    [
        ("用户张三密码已经过期请重新设置", "b"),
        ("java.lang.IllegalStateException: 用户bob42密码已经过期请重新设置", "b"),
        ("注文1093の在庫が見つかりませんでした", "f"),
    ],
)
def test_a_filled_in_message_finds_its_method(service: Searcher, pasted: str, name: str) -> None:
    first = service.ask(pasted).results[0]
    assert first.name == name
    assert "message" in [reason.kind for reason in first.reasons]


def test_the_model_reads_the_words_that_it_was_trained_on() -> None:
    assert keyword_words("无法发货 größeMax") == ["无法", "法发", "发货", "größe", "max"]
    assert words("无法发货 größeMax") == ["无法发货", "größe", "max"]
