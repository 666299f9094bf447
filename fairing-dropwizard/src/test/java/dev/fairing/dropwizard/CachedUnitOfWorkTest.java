package dev.fairing.dropwizard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.fairing.cache.Cached;
import dev.fairing.dropwizard.wide.Notes;
import dev.fairing.dropwizard.wide.WideApplication;
import dev.fairing.testkit.RawClient;
import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.db.DataSourceFactory;
import io.dropwizard.hibernate.HibernateBundle;
import io.dropwizard.hibernate.UnitOfWork;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Hibernate commits after the method has returned, and reads overlap with that. */
@Tag("thorough")
class CachedUnitOfWorkTest {
    private static final int WRITES = 100;

    @Path("/notes")
    public static final class Counted {
        private final SessionFactory sessions;

        Counted(SessionFactory sessions) {
            this.sessions = sessions;
        }

        @GET
        @UnitOfWork(readOnly = true)
        @Cached("1h")
        public String count() {
            return sessions.getCurrentSession()
                    .createSelectionQuery("select count(*) from Notes$Note", Long.class)
                    .getSingleResult()
                    .toString();
        }

        @POST
        @UnitOfWork
        public void add(@QueryParam("id") long id) {
            Notes.Note note = new Notes.Note();
            note.id = id;
            sessions.getCurrentSession().persist(note);
        }
    }

    public static final class Settings extends Configuration {
        @JsonProperty
        DataSourceFactory database = new DataSourceFactory();
    }

    private static final class WithHibernate extends Application<Settings> {
        private final HibernateBundle<Settings> hibernate = new HibernateBundle<>(Notes.Note.class) {
            @Override
            public DataSourceFactory getDataSourceFactory(Settings settings) {
                return settings.database;
            }
        };

        @Override
        public void initialize(Bootstrap<Settings> bootstrap) {
            bootstrap.addBundle(hibernate);
        }

        @Override
        public void run(Settings settings, Environment environment) {
            environment.jersey().register(new Counted(hibernate.getSessionFactory()));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BUNDLE", "CONNECTOR"})
    void aReadAfterAWriteHasThatWrite(Way way, @TempDir java.nio.file.Path folder) {
        String yaml = RunningService.YAML + WideApplication.DATABASE.replace("wide-", "cached-");
        try (RunningService service = new RunningService(way, folder, yaml, new WithHibernate())) {
            CompletableFuture<Void> rival = CompletableFuture.runAsync(() -> {
                try (RawClient reader = new RawClient(service.port())) {
                    for (int count = 0; count < WRITES; ) {
                        count = Integer.parseInt(reader.send(RawClient.request("GET /notes", null))
                                .read()
                                .text());
                    }
                }
            });
            for (int id = 1; id <= WRITES; id++) {
                assertThat(RawClient.call(service.port(), "POST /notes?id=" + id, "")
                                .status())
                        .isEqualTo(204);
                assertThat(List.of(
                                service.get("/notes").text(),
                                service.get("/notes").text()))
                        .containsOnly(Integer.toString(id));
            }
            rival.join();
            assertThat(service.admin("/fairing").at("/cache/0/hits").asLong()).isPositive();
        }
    }
}
