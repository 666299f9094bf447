package dev.fairing.bench.resources;

import dev.fairing.examples.greeting.HelloWorldResource;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** What the harness tells a server through system properties, and what all servers have in common. */
public final class Setup {
    public static final String HOST = "127.0.0.1";
    public static final String PORT_PROPERTY = "bench.port";
    public static final String ADMIN_PORT_PROPERTY = "bench.adminPort";
    /** Names of resource classes, separated by commas, to serve instead of the usual ones. */
    public static final String RESOURCES_PROPERTY = "bench.resources";

    /** The JDBC address of the database service's PostgreSQL. */
    public static final String DATABASE_PROPERTY = "bench.database";

    public static final String TEMPLATE = "Hello, %s!";
    public static final String DEFAULT_NAME = "Stranger";

    public static final String WEBJAR = "/META-INF/resources/webjars/swagger-ui/5.35.1/";
    public static final String SCRIPT = "swagger-ui-bundle.js";

    public static final String PASSWORD = "secret";

    private Setup() {}

    public static int port() {
        return Objects.requireNonNull(Integer.getInteger(PORT_PROPERTY), "Set -D" + PORT_PROPERTY + " to a port");
    }

    public static int adminPort() {
        return Integer.getInteger(ADMIN_PORT_PROPERTY, 0);
    }

    /** The most threads that Fairing and the fixed pool may run resources on. */
    public static int maxWorkers() {
        return Integer.getInteger("bench.maxWorkers", 1024);
    }

    public static HelloWorldResource greeting() {
        return new HelloWorldResource(TEMPLATE, DEFAULT_NAME);
    }

    /** The instances that a Jakarta REST server registers. */
    public static List<Object> resources(HelloWorldResource greeting) {
        String names = System.getProperty(RESOURCES_PROPERTY);
        if (names == null) {
            return List.of(greeting, new OrderResource(), new SleepResource(), new TransferResource());
        }
        return Arrays.stream(names.split(",", -1)).map(Setup::instantiate).toList();
    }

    private static Object instantiate(String className) {
        try {
            return Class.forName(className).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot create " + className + " from " + RESOURCES_PROPERTY, e);
        }
    }
}
