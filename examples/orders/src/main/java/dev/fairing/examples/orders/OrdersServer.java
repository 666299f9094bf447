package dev.fairing.examples.orders;

import static java.util.Objects.requireNonNull;

import dev.fairing.netty.Tls;
import dev.fairing.standalone.Cors;
import dev.fairing.standalone.FairingServer;
import dev.fairing.standalone.ServerBuilder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;

/** A service for Kubernetes. Variables such as FAIRING_PORT replace the settings here. */
public final class OrdersServer {
    private OrdersServer() {}

    public static void main(String[] args) throws IOException {
        JwtLogin login = new JwtLogin(
                URI.create(variable("ORDERS_KEY_SET")), variable("ORDERS_ISSUER"), "orders", Duration.ofMinutes(5));
        OrderStore store = new OrderStore();
        ServerBuilder builder = FairingServer.builder()
                .register(new OrdersResource(store))
                .bearerLogin(login)
                .cors(Cors.from(variable("ORDERS_SHOP_ORIGIN")).exposeHeaders("Location"))
                .trustedProxies("10.0.0.0/8")
                .requestIds(true)
                .jsonLogs(true)
                .openApi("Orders", "1.0")
                .probePort(8082)
                .healthCheck("store", store::requireRoom)
                .drainDelay(Duration.ofSeconds(5))
                .onStop(store);
        String keys = System.getenv("ORDERS_TLS_FOLDER");
        if (keys != null) {
            builder.tls(Tls.fromPem(Path.of(keys, "tls.crt"), Path.of(keys, "tls.key")));
        }
        builder.environment(System.getenv()).start();
    }

    private static String variable(String name) {
        return requireNonNull(System.getenv(name), "Set the environment variable " + name);
    }
}
