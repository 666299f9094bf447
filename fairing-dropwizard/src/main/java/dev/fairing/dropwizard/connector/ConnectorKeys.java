package dev.fairing.dropwizard.connector;

import io.dropwizard.jetty.HttpConnectorFactory;
import io.dropwizard.jetty.HttpsConnectorFactory;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The keys of Jetty's connector that tune a part which Netty replaces, or ask for something that it does not do. */
public final class ConnectorKeys {
    public static final String REFUSAL = " cannot be honoured by Fairing's connector. Remove each, or use Jetty's";

    private static final Map<String, Function<HttpConnectorFactory, Object>> DEFAULT_ONLY = Map.of(
            "acceptorThreads",
            HttpConnectorFactory::getAcceptorThreads,
            "headerCacheSize",
            keys -> keys.getHeaderCacheSize().toBytes(),
            "httpCompliance",
            HttpConnectorFactory::getHttpCompliance,
            "inheritChannel",
            HttpConnectorFactory::isInheritChannel,
            "inputBufferSize",
            keys -> keys.getInputBufferSize().toBytes(),
            "allowRenegotiation",
            keys -> !(keys instanceof HttpsConnectorFactory https) || https.getAllowRenegotiation(),
            "minResponseDataPerSecond",
            keys -> keys.getMinResponseDataPerSecond().toBytes(),
            "useProxyProtocol",
            HttpConnectorFactory::isUseProxyProtocol);

    private ConnectorKeys() {}

    /** The names of those that are not at their defaults. */
    public static List<String> refused(HttpConnectorFactory keys) {
        HttpConnectorFactory defaults = new HttpConnectorFactory();
        return DEFAULT_ONLY.entrySet().stream()
                .filter(key -> !key.getValue().apply(keys).equals(key.getValue().apply(defaults)))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** For a factory that was made in code, and so never validated. */
    static void requireHonoured(HttpConnectorFactory keys) {
        if (!refused(keys).isEmpty()) {
            throw new IllegalArgumentException(refused(keys) + REFUSAL);
        }
    }
}
