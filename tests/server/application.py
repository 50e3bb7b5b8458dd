"""A small application with routes, bundles, settings and SQL, in Java and Kotlin."""

JAVA, KOTLIN, RESOURCES = "src/main/java/shop/", "src/main/kotlin/shop/", "src/main/resources/"
PASSWORD = "hunter2xyzzy"

APPLICATION = {
    "pom.xml": "<project/>",
    JAVA + "Paths.java": """package shop;
class Paths {
    static final String API = "/api";
    static final String ORDERS = API + "/orders";
}""",
    JAVA + "OrderController.java": """package shop;
@RestController("bean")
@RequestMapping(path = {Paths.ORDERS, "/legacy"})
class OrderController extends Crud {
    private final Refunds refunds;
    @GetMapping
    List<Order> one() { return null; }
    @GetMapping("/{id:\\\\d+}")
    Order two(@PathVariable("id") long id) { return null; }
    @GetMapping(value = "/latest", produces = "text/plain")
    Order three() { return null; }
    @RequestMapping(value = "/{id}/refund", method = {RequestMethod.POST, RequestMethod.PUT})
    void four(long id) {
        audit();
        refunds.start(id);
    }
    @Override void five(long id) { }
    private void audit() { }
}""",
    JAVA + "Crud.java": """package shop;
abstract class Crud {
    @DeleteMapping("/{id}") abstract void five(long id);
    @GetMapping("/count") long six() { return 0; }
}""",
    JAVA + "Files.java": """package shop;
@Path("files")
class Files {
    @GET @Path("{path: .+}") byte[] seven(String path) { return null; }
    @PUT void eight() { }
}""",
    JAVA + "Export.java": """package shop;
@WebServlet(name = "export", urlPatterns = {"/export/*", "*.csv"})
class Export extends HttpServlet {
    protected void doGet(Request in, Response out) { }
    protected void doPost(Request in, Response out) { }
}""",
    KOTLIN + "Carts.kt": """package shop
const val CARTS = "/carts"
@Controller("/v2$CARTS")
class Carts(private val refunds: Refunds) {
    @Get(uris = ["/{owner}{?page}", "/mine"])
    fun nine(owner: String) = refunds.start(1)
    fun ten(count: Int) = context.getQuantityString(R.plurals.items_left, count)
    val total: Int get() = items.sumOf {
        price(it)
    }
}""",
    JAVA + "Refunds.java": """package shop;
interface Refunds {
    /** Gives the money back to the customer. */
    void start(long id);
}""",
    JAVA + "BankRefunds.java": """package shop;
class BankRefunds implements Refunds {
    @Value("${shop.refund.max-days:30}") int days;
    private Limits limits;
    @Override public void start(long id) {
        int age = ageOf(id);
        if (age > days) {
            throw new Refused(messages.get("refund.late", id, age));
        }
        if (id < 0) throw new Refused(Problem.GONE);
        respond("shop.refund.E42");
        log.info("The bank took the transfer " + id);
    }
    void eleven() { wait(limits.getRetry().getMaxAttempts()); }
    String twelve(String code) { return messages.get("error." + code); }
    private void audit() { }
}""",
    JAVA + "Problem.java": """package shop;
enum Problem { GONE(410, "That parcel has left the depot"), OTHER(500, "Who knows") }""",
    JAVA + "Limits.java": """package shop;
@Data @ConfigurationProperties(prefix = "shop.limits")
class Limits {
    private Retry retry;
    private Map<String, Retry> byBank;
    @Data static class Retry { private int maxAttempts; }
}""",
    JAVA + "Order.java": """package shop;
@Entity @Table(name = "t_purchase", indexes = {@Index(name = "by_owner")})
class Order {
    @Column(name = "own_c") String owner;
    int total;
}""",
    JAVA + "Orders.java": """package shop;
interface Orders extends JpaRepository<Order, Long> {
    List<Order> findByOwner(String owner);
    List<Order> findByOwnerAndTotalGreaterThan(String owner, int total);
    @Query("update Order o set o.total = 0 " + "where o.owner = :owner") void thirteen(String owner);
}""",
    JAVA + "Crates.java": """package shop;

class Crates {
    static final String TABLE = "Crate", CODE = "code", WEIGHT = "weight", LABEL = "label";
    Cursor one() { return db.rawQuery(String.format("SELECT COUNT(%s) FROM %s", CODE, TABLE), null); }
    void two(ContentValues values, String[] codes) {
        values.put(WEIGHT, 0);
        // The table is named in the call.
        db.update(TABLE, values, CODE + "=?", codes);
    }
    void three(ContentValues values, String[] codes) {
        values.put(LABEL, "");
        db.update(TABLE, values, CODE + "=?", codes);
    }
    void four(String[] codes) { db.delete(TABLE, CODE + "=?", codes); }
    void five() { db.execSQL("truncate table " + TABLE); }
}
""",
    JAVA + "Stock.java": """package shop;
interface Stock {
    String SHELVES = "shelf";
    int fourteen(long id);
    int fifteen(long id);
    default void sixteen() { jdbc.update("delete from " + SHELVES + " where amount = ?"); }
}""",
    RESOURCES + "mapper/Stock.xml": """<?xml version="1.0"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "http://localhost:1/mybatis-3-mapper.dtd">
<mapper namespace="shop.Stock">
  <sql id="all">select s.id, s.amount from shelf s</sql>
  <select id="fourteen"><include refid="all"/> where s.id = #{id}</select>
  <select id="fifteen"><include refid="all"/>
    <where><if test="a">and s.aisle = #{a}</if><if test="b">and s.amount &lt; #{b}</if></where></select>
</mapper>""",
    RESOURCES + "messages.properties": """refund.late=Order {0} is too old to be paid back, \\
  by {1} days
error.wet=Your goods got soaked on the way
""",
    RESOURCES
    + "messages_de.properties": "refund.late=Die Frist f\\u00fcr Auftrag {0} ist seit {1} Tagen um\n",
    RESOURCES + "messages_zh_CN.properties": "refund.late=订单{0}已超过退款期限\n",
    RESOURCES + "application.yml": f"""shop:
  version: @project.version@
  refund:
    max-days: ${{REFUND_WINDOW:{PASSWORD}}}
  banks:
    - password: {PASSWORD}
""",
    RESOURCES + "application_de.properties": f"db.login={PASSWORD}\n",
    RESOURCES + "i18n/mail.properties": f"smtp.password={PASSWORD}\n",
    "src/main/res/values/strings.xml": """<resources><plurals name="items_left">
  <item quantity="other">Don\\'t wait, only <xliff:g id="n">%1$d</xliff:g> left</item>
</plurals></resources>""",
}
