package dev.fairing.bench.dropwizard;

import com.codahale.metrics.annotation.Timed;
import dev.fairing.bench.resources.Deployment;
import dev.fairing.bench.resources.Product;
import io.dropwizard.auth.Auth;
import io.dropwizard.auth.AuthDynamicFeature;
import io.dropwizard.auth.AuthValueFactoryProvider;
import io.dropwizard.auth.PrincipalImpl;
import io.dropwizard.auth.oauth.OAuthCredentialAuthFilter;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.db.DataSourceFactory;
import io.dropwizard.jdbi3.JdbiFactory;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.statement.SqlBatch;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What most of a real service does: behind a bearer login, each route waits for its data, logs a line and answers with JSON. */
@Path("/products")
@Produces(MediaType.APPLICATION_JSON)
public class ProductRoutes {
    private static final Logger LOG = LoggerFactory.getLogger(ProductRoutes.class);
    private static final List<Product> PRODUCTS = Product.first(1000);

    /** A reply with products, whose id counts the calls of its route. */
    public record Page(long id, List<Product> products) {}

    public interface Table {
        @SqlUpdate("""
                CREATE TABLE IF NOT EXISTS products (id int PRIMARY KEY, reference text, name text, description text,
                status text, cents int, stock int, rating float8, image_url text, updated text)""")
        void create();

        @SqlBatch("""
                INSERT INTO products VALUES (:id, :reference, :name, :description, :status, :cents, :stock, :rating,
                :imageUrl, :updated) ON CONFLICT DO NOTHING""")
        void add(@BindMethods List<Product> products);

        @SqlQuery("SELECT * FROM products WHERE id = ?")
        Product find(int id);

        @SqlQuery("SELECT * FROM products ORDER BY id LIMIT ?")
        List<Product> first(int count);
    }

    private final AtomicLong finds = new AtomicLong();
    private final AtomicLong lists = new AtomicLong();
    private final AtomicLong openLists = new AtomicLong();
    private final AtomicLong waits = new AtomicLong();
    private final Table table;

    private ProductRoutes(Table table) {
        this.table = table;
    }

    static void install(Environment environment, String address) {
        DataSourceFactory database = new DataSourceFactory();
        database.setDriverClass("org.postgresql.Driver");
        database.setUrl(address);
        // Each of the benchmark's connections gets one, and none is opened or closed during a round.
        database.setInitialSize(64);
        database.setMinSize(64);
        Jdbi jdbi = new JdbiFactory().build(environment, database, "postgresql");
        jdbi.registerRowMapper(
                Product.class,
                (row, context) -> new Product(
                        row.getInt("id"),
                        row.getString("reference"),
                        row.getString("name"),
                        row.getString("description"),
                        row.getString("status"),
                        row.getInt("cents"),
                        row.getInt("stock"),
                        row.getDouble("rating"),
                        row.getString("image_url"),
                        row.getString("updated")));
        Table table = jdbi.onDemand(Table.class);
        table.create();
        table.add(PRODUCTS);
        environment
                .jersey()
                .register(new AuthDynamicFeature(new OAuthCredentialAuthFilter.Builder<PrincipalImpl>()
                        .setAuthenticator(token -> Deployment.userOf(token).map(PrincipalImpl::new))
                        .setPrefix("Bearer")
                        .buildAuthFilter()));
        environment.jersey().register(new AuthValueFactoryProvider.Binder<>(PrincipalImpl.class));
        environment.jersey().register(new ProductRoutes(table));
    }

    @GET
    @Timed
    @Path("{id}")
    public Page find(@Auth PrincipalImpl user, @PathParam("id") @Min(1) int id) {
        LOG.info("{} reads product {}", user.getName(), id);
        return new Page(finds.incrementAndGet(), List.of(table.find(id)));
    }

    @GET
    @Timed
    public Page list(@Auth PrincipalImpl user, @QueryParam("count") @Max(1000) int count) {
        LOG.info("{} lists {} products", user.getName(), count);
        return new Page(lists.incrementAndGet(), table.first(count));
    }

    /** The list without a login, so that a proxy may cache it too. */
    @GET
    @Timed
    @Path("open")
    public Page open(@QueryParam("count") @Max(1000) int count) {
        LOG.info("Somebody lists {} products", count);
        return new Page(openLists.incrementAndGet(), table.first(count));
    }

    /** Waits as for a database, without the cost of a driver. */
    @GET
    @Timed
    @Path("waited")
    public Page waited(@Auth PrincipalImpl user, @QueryParam("count") @Max(1000) int count)
            throws InterruptedException {
        LOG.info("{} waits for {} products", user.getName(), count);
        Thread.sleep(1);
        return new Page(waits.incrementAndGet(), PRODUCTS.subList(0, count));
    }
}
