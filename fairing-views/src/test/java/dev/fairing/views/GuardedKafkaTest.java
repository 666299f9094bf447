package dev.fairing.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Kafka;
import dev.fairing.testkit.Keys;
import dev.fairing.testkit.Manual;
import dev.fairing.testkit.Warnings;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Kafka with TLS, a SASL login and access lists. */
@Tag("slow")
class GuardedKafkaTest {
    private static Keys keys;
    private static Keys stranger;
    private static Kafka kafka;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        keys = Keys.create(folder, "kafka");
        stranger = Keys.create(folder, "stranger");
        kafka = new Kafka(
                folder,
                "SASL_SSL",
                "ssl.keystore.location=" + keys.keyStore(),
                "ssl.keystore.password=" + Keys.PASSWORD,
                "sasl.enabled.mechanisms=PLAIN",
                "listener.name.clients.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule"
                        + " required user_admin=\"own\" user_views=\"own\" user_guest=\"own\";",
                "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users=User:ANONYMOUS;User:admin");
    }

    @AfterAll
    static void stop() {
        kafka.close();
    }

    /** The file that the manual shows. */
    private static Map<String, String> as(String user, String password, Keys trusted) throws IOException {
        Properties file = new Properties();
        file.load(new StringReader(Manual.snippet("views.md", "properties")
                .text()
                .replace("\"views\"", '"' + user + '"')
                .replace("PASSWORD", password)
                .replace("kafka-ca.pem", trusted.certificatePem().toString())));
        return file.stringPropertyNames().stream().collect(Collectors.toMap(name -> name, file::getProperty));
    }

    private static Served serving(Map<String, String> settings) {
        return new Served(Views.builder().kafka(kafka.address()).kafkaConfig(settings));
    }

    @Test
    void aUserWithoutPermissionsIsNamedAndWorksWithoutARestartOnceItHasThem() throws Exception {
        Map<String, Object> asAdmin = new HashMap<>(as("admin", "own", keys));
        asAdmin.put("bootstrap.servers", kafka.address());
        try (Served served = serving(as("views", "own", keys));
                Admin admin = Admin.create(asAdmin)) {
            served.expectSteadyFault("refuses the use of the topic fairing-views");
            assertThat(served.put("k", "1").status()).isEqualTo(502);
            allow(admin, AclOperation.CREATE, AclOperation.WRITE, AclOperation.DESCRIBE_CONFIGS);
            await().atMost(Duration.ofSeconds(60))
                    .ignoreExceptions()
                    .until(() -> admin.listTopics().names().get().contains("fairing-views"));
            // It may now ask about the topic, but still not read it.
            served.awaitFault("Not authorized to access topics");
            served.expectSteadyFault("refuses the use of the topic fairing-views");
            allow(admin, AclOperation.READ);
            served.ready();
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> served.put("k", "1").status() == 204);
            assertThat(served.get("k")).isEqualTo("1");
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> served.views.fault().isEmpty());
        }
    }

    private static void allow(Admin admin, AclOperation... operations) throws Exception {
        ResourcePattern topic = new ResourcePattern(ResourceType.TOPIC, "fairing-views", PatternType.LITERAL);
        admin.createAcls(Stream.of(operations)
                        .map(operation -> new AclBinding(
                                topic, new AccessControlEntry("User:views", "*", operation, AclPermissionType.ALLOW)))
                        .toList())
                .all()
                .get();
    }

    @Test
    void aWrongPasswordOrCertificateGetsOneLine() throws IOException {
        expectOneLine(as("guest", "mistaken", keys), "refuses the login", "Invalid username or password");
        expectOneLine(as("guest", "own", stranger), "TLS to Kafka", "certification path");
    }

    private static void expectOneLine(Map<String, String> settings, String... parts) {
        try (Warnings warnings = new Warnings("dev.fairing.views");
                Served served = serving(settings);
                ViewPublisher publisher = new ViewPublisher(kafka.address(), "views", settings)) {
            served.expectSteadyFault(parts);
            assertThat(Served.onlyRefusalIn(warnings)).contains(parts).doesNotContain("mistaken");
            assertThat(served.views.isReady()).isFalse();
            assertThatThrownBy(() -> publisher.delete("k"))
                    .hasMessageContainingAll(parts)
                    .isInstanceOfSatisfying(
                            ViewException.class,
                            refusal -> assertThat(refusal.status()).isEqualTo(502));
        }
    }
}
