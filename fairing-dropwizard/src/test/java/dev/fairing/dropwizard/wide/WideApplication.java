package dev.fairing.dropwizard.wide;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.dropwizard.assets.AssetsBundle;
import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.db.DataSourceFactory;
import io.dropwizard.forms.MultiPartBundle;
import io.dropwizard.hibernate.HibernateBundle;
import io.dropwizard.jdbi3.JdbiFactory;
import io.dropwizard.jersey.setup.JerseyEnvironment;
import jakarta.servlet.DispatcherType;
import java.util.EnumSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jetty.ee10.servlets.CrossOriginFilter;
import org.glassfish.jersey.internal.inject.AbstractBinder;
import org.glassfish.jersey.process.internal.RequestScoped;

/** A service that uses as much of Dropwizard and Jersey as one can. It knows nothing of Fairing but one pin. */
public final class WideApplication extends Application<WideApplication.Settings> {
    public static final String DATABASE = """
            database:
              driverClass: org.h2.Driver
              url: jdbc:h2:mem:wide-$WAY;DB_CLOSE_DELAY=-1
              minSize: 1
              initialSize: 1
              properties:
                hibernate.hbm2ddl.auto: create
            """;

    public static final class Settings extends Configuration {
        @JsonProperty
        DataSourceFactory database = new DataSourceFactory();
    }

    public final Journal journal = new Journal();

    private final Consumer<Environment> extras;

    private final HibernateBundle<Settings> hibernate = new HibernateBundle<>(Notes.Note.class) {
        @Override
        public DataSourceFactory getDataSourceFactory(Settings settings) {
            return settings.database;
        }
    };

    public WideApplication(Consumer<Environment> extras) {
        this.extras = extras;
    }

    @Override
    public void initialize(Bootstrap<Settings> bootstrap) {
        bootstrap.addBundle(hibernate);
        bootstrap.addBundle(new AssetsBundle("/assets", "/static", "index.html"));
        bootstrap.addBundle(new MultiPartBundle());
        bootstrap.getObjectMapper().disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);
    }

    @Override
    @SuppressWarnings("removal") // Most services still use this filter.
    public void run(Settings settings, Environment environment) {
        environment
                .servlets()
                .addFilter("cors", CrossOriginFilter.class)
                .addMappingForUrlPatterns(EnumSet.allOf(DispatcherType.class), true, "/cors/*");
        extras.accept(environment);
        JerseyEnvironment jersey = environment.jersey();
        Secured.install(jersey);
        Extensions.install(jersey);
        jersey.register(journal);
        jersey.register(new AbstractBinder() {
            @Override
            protected void configure() {
                bindAsContract(Contexts.Ticket.class).in(RequestScoped.class);
                bind(journal).to(Journal.class);
            }
        });
        Stream.of(
                        new Values(),
                        new Bodies(),
                        new Views(),
                        new Views.Buffering(),
                        new Failures(),
                        new Later(),
                        new Measured(),
                        new Contexts.Cors(),
                        new Tree(),
                        new Tree.Rival(),
                        new Notes(
                                hibernate.getSessionFactory(),
                                new JdbiFactory().build(environment, settings.database, "jdbi")))
                .forEach(jersey::register);
        jersey.register(Contexts.PerRequest.class);
        jersey.register(Contexts.Shared.class);
        jersey.register(Contexts.Servlets.class);
    }
}
