package dev.fairing.views.kafka;

import dev.fairing.testkit.Ports;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopicTest {
    @ParameterizedTest
    @ValueSource(strings = {"linger.ms", "request.timeout.ms", "delivery.timeout.ms", "default.api.timeout.ms"})
    void aUsersOwnTimeDoesNotClashWithOurDefaults(String setting) {
        Topic topic = new Topic("127.0.0.1:" + Ports.free(), "views", Map.of(setting, "45000"));
        org.assertj.core.api.Assertions.assertThatNoException().isThrownBy(() -> {
            try (TopicWriter writer = new TopicWriter(topic)) {
                writer.open();
            }
            topic.admin().close(Duration.ZERO);
        });
    }
}
