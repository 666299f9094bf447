package dev.fairing.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.testkit.RawClient;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EnvironmentSettingsTest extends ServerTest {
    @Test
    void theEnvironmentReplacesWhatTheCodeHasSet() {
        builder.port(1)
                .maxWorkers(3)
                .environment(Map.of(
                        "FAIRING_PORT",
                        "0",
                        "FAIRING_PROBE_PORT",
                        " 0\r",
                        "FAIRING_DRAIN_DELAY",
                        "0.05S",
                        "FAIRING_MAX_HEADERS",
                        "1 KiB",
                        "FAIRING_MAX_WORKERS",
                        "",
                        "FAIRING_ADMIN_PORT",
                        "tcp://10.0.0.1:80",
                        "FAIRING_SERVICE_HOST",
                        "10.0.0.1",
                        "FAIRING_DB_PORT_5432_TCP_ADDR",
                        "10.0.0.2",
                        "PATH",
                        "/bin"));
        serve();
        assertThat(builder.maxWorkers).isEqualTo(3);
        assertThat(builder.drainDelay).hasMillis(50);
        assertThat(RawClient.call(server.probePort(), "GET /ready", null).status())
                .isEqualTo(200);
        assertThat(get("/", "X: " + "x".repeat(1_024))).startsWith("431");
    }

    @Test
    void everyWrongVariableIsNamedAtOnce() {
        assertThatThrownBy(() -> builder.environment(Map.of(
                        "FAIRING_PORT",
                        "70000",
                        "FAIRING_PROT",
                        "hush",
                        "FAIRING_DRAIN_DELAY",
                        "5",
                        "FAIRING_LOG_FORMAT",
                        "xml",
                        "FAIRING_MAX_HEADERS",
                        "9GiB",
                        "FAIRING_TRUSTED_PROXIES",
                        "10.0.0.0/8, proxy.local")))
                .hasMessageContainingAll(
                        "FAIRING_PORT is '70000'",
                        "FAIRING_PROT is no setting",
                        "FAIRING_DRAIN_DELAY is '5': it must be a time with its unit",
                        "json or text",
                        "FAIRING_MAX_HEADERS is '9GiB': that is too large",
                        "'proxy.local' cannot be a trusted proxy")
                .hasMessageNotContaining("hush");
    }

    @Test
    void eachLimitAndTimeoutOfTheBuilderHasAVariableThatTakesAnyTextSafely() {
        SplittableRandom random = new SplittableRandom(4);
        List<String> pieces = List.of("1", "0", "-", ".", "999999999", "s", "ms", "d", "MiB", " ", "e");
        List<String> names = Stream.of(ServerBuilder.class.getMethods())
                .map(Method::getName)
                .filter(name -> name.matches("(max|min).*|.*(Timeout|Period|Delay)"))
                .map(name -> "FAIRING_" + name.replaceAll("[A-Z]", "_$0").toUpperCase(Locale.ROOT))
                .sorted()
                .toList();
        for (int i = 0; i < 2_000; i++) {
            String name = names.get(i % names.size());
            try {
                FairingServer.builder()
                        .environment(Map.of(
                                name,
                                random.ints(3, 0, pieces.size())
                                        .mapToObj(pieces::get)
                                        .collect(Collectors.joining())));
            } catch (IllegalArgumentException e) {
                assertThat(e).hasMessageContaining(name + " is '");
            }
        }
    }
}
