package dev.fairing.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import jakarta.ws.rs.core.Application;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class AdminPortAloneTest {
    private static ServerBuilder alone() {
        return FairingServer.builder()
                .withoutApplicationPort()
                .withoutAccessLog()
                .adminPort(0);
    }

    @Test
    void aServerCanHaveNoApplicationPort() {
        try (FairingServer server = alone().start()) {
            assertThat(server.adminPort()).isPositive();
            assertThatIllegalStateException().isThrownBy(server::port);
        }
    }

    @Test
    void whatItCouldNeverServeIsRefused() {
        List<UnaryOperator<ServerBuilder>> clashes = List.of(
                builder -> builder.register(new Object()),
                builder -> builder.application(new Application() {}),
                ServerBuilder::withoutAdminPort);
        for (UnaryOperator<ServerBuilder> clash : clashes) {
            assertThatIllegalStateException()
                    .isThrownBy(clash.apply(alone())::start)
                    .withMessageContaining("withoutApplicationPort");
        }
    }
}
