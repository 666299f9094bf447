package dev.fairing.examples.dropwizard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import io.dropwizard.testing.ConfigOverride;
import io.dropwizard.testing.DropwizardTestSupport;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProductionTest {
    @Test
    void theFilterAndTheJsonLogLeaveItOnTheDirectLane(@TempDir Path folder) throws Exception {
        Path log = folder.resolve("requests.log");
        String appender = "server.requestLog.appenders[0].";
        DropwizardTestSupport<HelloWorldConfiguration> service = new DropwizardTestSupport<>(
                HelloWorldApplication.class,
                "production.yml",
                ConfigOverride.randomPorts(),
                ConfigOverride.config("server.applicationConnectors[0].bindHost", "127.0.0.1"),
                ConfigOverride.config(appender + "type", "file"),
                ConfigOverride.config(appender + "archive", "false"),
                ConfigOverride.config(appender + "currentLogFilename", log.toString()));
        service.before();
        RawReply reply;
        try {
            reply = RawClient.call(service.getLocalPort(), "GET /hello-world?name=Ada", null);
            await().untilAsserted(() -> assertThat(RawClient.call(service.getAdminPort(), "GET /fairing", null)
                            .text())
                    .contains("runs RequestIdFilter", "\"direct\" : 1"));
        } finally {
            service.after();
        }

        JsonNode line = new ObjectMapper()
                .readTree(Files.readAllLines(log).stream()
                        .filter(each -> each.contains("/hello-world"))
                        .findFirst()
                        .orElseThrow());
        assertThat(reply.summary()).isEqualTo("200 {\"id\":1,\"content\":\"Hello, Ada!\"}");
        assertThat(line.at("/responseHeaders/X-Request-Id").asText()).isEqualTo(reply.header("X-Request-Id"));
    }
}
