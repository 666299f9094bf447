package dev.fairing.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import dev.fairing.testkit.Cassandra;
import dev.fairing.testkit.Keys;
import dev.fairing.testkit.Manual;
import dev.fairing.testkit.Warnings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Cassandra with TLS, passwords, roles, a limit on the size of a value, and timestamps only near the present. */
@Tag("slow")
class GuardedCassandraTest extends WithKafka {
    @TempDir
    static Path folder;

    private static Keys keys;
    private static Cassandra cassandra;
    private static CqlSession superuser;

    private final Warnings warnings = new Warnings("dev.fairing.views");

    @BeforeAll
    static void startCassandra() throws Exception {
        keys = Keys.create(folder, "cassandra");
        cassandra = new Cassandra(
                folder,
                "authenticator: PasswordAuthenticator",
                "authorizer: CassandraAuthorizer",
                "permissions_validity: 0ms",
                "client_encryption_options: {enabled: true, optional: false, keystore: '%s', keystore_password: %s}"
                        .formatted(keys.keyStore(), Keys.PASSWORD),
                "column_value_size_fail_threshold: 10KiB",
                "minimum_timestamp_fail_threshold: 2d",
                "maximum_timestamp_fail_threshold: 5m");
        CqlSessionBuilder login = Cql.to(cassandra)
                .withSslContext(keys.clientContext(null))
                .withAuthCredentials("cassandra", "cassandra");
        superuser = await().atMost(PATIENCE).ignoreExceptions().until(login::build, Objects::nonNull);
        // Guardrails do not apply to a superuser.
        superuser.execute("CREATE ROLE views WITH PASSWORD = 'own' AND LOGIN = true");
        superuser.execute("GRANT ALL ON ALL KEYSPACES TO views");
    }

    @AfterAll
    static void stopCassandra() {
        superuser.close();
        cassandra.close();
    }

    @AfterEach
    void stopListening() {
        warnings.close();
    }

    /** With the file that the manual shows. */
    private static ViewsBuilder as(ViewsBuilder settings, String role, String password, Keys trusted)
            throws IOException {
        String file = Manual.snippet("views.md", "hocon")
                .text()
                .replace("= views", "= " + role)
                .replace("STORE_PASSWORD", Keys.PASSWORD)
                .replace("PASSWORD", password)
                .replace("cassandra-ca.p12", trusted.keyStore().toString());
        return settings.cassandra(cassandra.address())
                .cassandraConfig(Files.writeString(Files.createTempFile(folder, "driver", ".conf"), file));
    }

    private static ViewsBuilder loggedIn(ViewsBuilder settings) throws IOException {
        return as(settings, "views", "own", keys);
    }

    private static String tooLarge() {
        byte[] noise = new byte[20_000];
        new SplittableRandom(1).nextBytes(noise);
        return '"' + Base64.getEncoder().encodeToString(noise) + '"';
    }

    private String topicId() throws Exception {
        return admin.describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .topicId()
                .toString();
    }

    private void awaitCheckpoint(long offset) throws Exception {
        String id = topicId();
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(superuser
                                .execute("SELECT next_offset FROM fairing.checkpoints WHERE topic_id = ?", id)
                                .all())
                        .map(row -> row.getLong(0))
                        .containsExactly(offset));
    }

    @Test
    void aViewThatIsAlwaysRefusedHoldsUpNoOtherAndIsNamedAndIsNotLost() throws Exception {
        // With no room in memory, each read shows what is behind the cache.
        try (Served served = new Served(loggedIn(following()).maxMemory(1)).ready();
                Served alone = new Served(loggedIn(Views.builder())).ready()) {
            served.put(k, "1");
            awaitCheckpoint(1);
            served.put(k, tooLarge());
            served.put(j, "2");
            alone.awaitView(j, "2");
            served.expectSteadyFault("not stored: " + k + ".", "column_value_size");
            assertThat(served.get(k)).isEqualTo(tooLarge());
            assertThat(served.meter("cassandra.refused")).isEqualTo(1);
            assertThat(warnings.lines()).filteredOn(line -> line.contains(k)).hasSize(1);

            assertThat(alone.put(j, tooLarge()).summary()).startsWith("422 ").contains("column_value_size");
            assertThat(alone.views.fault()).isEmpty();
        }
        try (Served restarted = new Served(loggedIn(following()).maxMemory(1)).ready()) {
            assertThat(restarted.get(k)).isEqualTo(tooLarge());
            restarted.awaitFault(k);
            restarted.put(k, "3");
            awaitCheckpoint(4);
            assertThat(restarted.views.fault()).isEmpty();
        }
    }

    @Test
    void whereOnlyRecentTimestampsAreTakenNewViewsWorkAndTheStartSaysWhatWillNot() throws Exception {
        try (Served served = new Served(loggedIn(following()).maxMemory(1)).ready()) {
            assertThat(warnings.lines()).singleElement().asString().contains("only timestamps near the present");
            served.put(k, "1");
            awaitCheckpoint(1);
            assertThat(served.views.fault()).isEmpty();
        }
        topic = topic + "-old";
        create(1, "compact");
        producer.send(record(0, 5_000, j, "2")).get();
        try (Served served = new Served(loggedIn(following()).maxMemory(1)).ready()) {
            served.awaitFault(j, "timestamp");
            assertThat(List.of(served.get(k), served.get(j))).containsExactly("1", "2");
            served.put(j, "2");
            awaitCheckpoint(2);
        }
    }

    @Test
    void aRoleThatMayOnlyReadIsNamedSteadilyAndLosesNothing() throws Exception {
        new Served(loggedIn(Views.builder())).ready().close();
        superuser.execute("CREATE ROLE reader WITH PASSWORD = 'own' AND LOGIN = true");
        superuser.execute("GRANT SELECT ON KEYSPACE fairing TO reader");
        try (Served served = new Served(as(following(), "reader", "own", keys)).ready();
                Served alone = new Served(as(Views.builder(), "reader", "own", keys)).ready()) {
            served.put(k, "1");
            served.expectSteadyFault("no MODIFY permission", "fairing.views");
            assertThat(warnings.lines()).hasSize(1);
            assertThat(alone.put(j, "1").status()).isEqualTo(502);
            assertThat(alone.views.fault()).isEmpty();
            superuser.execute("GRANT MODIFY ON TABLE fairing.views TO reader");
            served.expectSteadyFault("no MODIFY permission", "fairing.checkpoints");
            served.put(j, "2");
            alone.awaitView(k, "1");
            alone.awaitView(j, "2");
            superuser.execute("GRANT MODIFY ON TABLE fairing.checkpoints TO reader");
            await().atMost(PATIENCE).until(() -> served.views.fault().isEmpty());
        }
    }

    @Test
    void aWrongPasswordGetsOneLine() throws IOException {
        expectOneLine(as(Views.builder(), "views", "mistaken", keys), "refuses the login", "password are incorrect");
    }

    @Test
    void aWrongCertificateGetsOneLine() throws Exception {
        expectOneLine(
                as(Views.builder(), "views", "own", Keys.create(folder, "stranger")),
                "TLS to Cassandra",
                "certification path");
    }

    @Test
    void aDriverWithoutTlsGetsOneLine() {
        expectOneLine(Views.builder().cassandra(cassandra.address()), "wants TLS");
    }

    private void expectOneLine(ViewsBuilder settings, String... parts) {
        try (Served served = new Served(settings)) {
            served.awaitFault(parts);
            await().pollDelay(Duration.ofMillis(2_500)).until(() -> !served.views.isReady());
            assertThat(served.views.fault().orElseThrow()).contains(parts);
            assertThat(Served.onlyRefusalIn(warnings))
                    .hasLineCount(1)
                    .contains(parts)
                    .doesNotContain("mistaken");
        }
    }
}
