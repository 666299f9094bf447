package dev.fairing.examples.dropwizard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.RawClient;
import io.dropwizard.testing.ConfigOverride;
import io.dropwizard.testing.junit5.DropwizardAppExtension;
import io.dropwizard.testing.junit5.DropwizardExtensionsSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(DropwizardExtensionsSupport.class)
class HelloWorldApplicationTest {
    static final DropwizardAppExtension<HelloWorldConfiguration> SERVICE = new DropwizardAppExtension<>(
            HelloWorldApplication.class,
            "hello-world.yml",
            ConfigOverride.randomPorts(),
            ConfigOverride.config("server.applicationConnectors[0].bindHost", "127.0.0.1"),
            ConfigOverride.config("defaultName", "Grace"));

    @Test
    void itGreetsAndValidatesOnTheDirectLane() {
        assertThat(get(SERVICE.getLocalPort(), "/hello-world?name=Ada"))
                .isEqualTo("200 {\"id\":1,\"content\":\"Hello, Ada!\"}");
        assertThat(get(SERVICE.getLocalPort(), "/hello-world"))
                .isEqualTo("200 {\"id\":2,\"content\":\"Hello, Grace!\"}");
        assertThat(get(SERVICE.getLocalPort(), "/hello-world?name=Adelaide")).startsWith("400 {\"errors\":[");
        await().untilAsserted(() ->
                assertThat(get(SERVICE.getAdminPort(), "/fairing")).contains("\"direct\" : 3"));
    }

    private static String get(int port, String target) {
        return RawClient.call(port, "GET " + target, null).summary();
    }
}
