package dev.fairing.standalone;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.netty.HttpLimits;
import dev.fairing.netty.Tls;
import dev.fairing.netty.accesslog.AccessLogOptions;
import dev.fairing.netty.server.HttpServer;
import dev.fairing.netty.server.HttpSettings;
import dev.fairing.standalone.application.ApplicationHost;
import dev.fairing.standalone.reception.Forwarding;
import dev.fairing.standalone.reception.Networks;
import dev.fairing.standalone.request.BodyLimits;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import jakarta.validation.ValidatorFactory;
import jakarta.ws.rs.core.Application;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link FairingServer}. Each method changes this builder and returns it. */
public final class ServerBuilder {
    static final String SERVER_CHECK = "server";
    static final String LOG_CHECK = "accessLog";

    @Nullable
    String host;

    int port = 8080;
    boolean served = true;
    boolean admin = true;
    String adminHost = "127.0.0.1";

    @Nullable
    AccessLogOptions accessLog = AccessLogOptions.toStandardOutput();

    @Nullable
    PrometheusMeterRegistry metrics;

    final Map<String, HealthCheck> healthChecks = new HashMap<>();
    int eventLoops = HttpSettings.defaultEventLoops();
    int maxWorkers = 1024;
    int maxQueuedRequests = 10_000;
    boolean virtualThreads;
    Supplier<CachedRoutes> cache = CachedRoutes::ofThisJvm;
    boolean http2 = true;
    final HttpLimits limits = new HttpLimits();

    @Nullable
    Tls tls;

    Duration shutdownGracePeriod = Duration.ofSeconds(30);

    Duration drainDelay = Duration.ZERO;
    Duration healthCheckTimeout = Duration.ofSeconds(5);
    final Set<String> livenessChecks = new HashSet<>();
    final List<AutoCloseable> stopCallbacks = new ArrayList<>();
    final List<Object> components = new ArrayList<>();
    final List<Object> adminComponents = new ArrayList<>();
    Application application = new Application();
    String rootPath = "/";
    boolean enforceRoles = true;
    boolean requestIds;
    boolean proxyProtocol;

    @Nullable
    Integer probePort;

    @Nullable
    ObjectMapper objectMapper;

    @Nullable
    ValidatorFactory validatorFactory;

    @Nullable
    Integer maxJsonDepth;

    @Nullable
    BearerLogin login;

    @Nullable
    Networks trustedProxies;

    @Nullable
    Set<String> forwardedHeaders;

    @Nullable
    Cors cors;

    @Nullable
    Boolean jsonLogs;

    @Nullable
    Tracing tracing;

    @Nullable
    ApiTitle openApi;

    record ApiTitle(String title, String version) {}

    private @Nullable Integer adminPort;
    private long maxBufferedBody = BodyLimits.DEFAULT.maxBuffered();
    private long maxSpooledBody = BodyLimits.DEFAULT.maxSpooled();
    private int maxFormFields = BodyLimits.DEFAULT.maxFields();
    private int maxParts = BodyLimits.DEFAULT.maxParts();
    private Path spoolDirectory = BodyLimits.DEFAULT.spoolDirectory();

    ServerBuilder() {}

    /**
     * Adds a resource, provider or feature. An instance serves all requests. Of a resource's {@link Class}, one is made
     * for each request.
     */
    public ServerBuilder register(Object component) {
        components.add(requireNonNull(component, "component"));
        return this;
    }

    /** Adds a resource, provider or feature to the admin port, apart from those of the application. */
    public ServerBuilder registerOnAdminPort(Object component) {
        adminComponents.add(requireNonNull(component, "component"));
        return this;
    }

    /** Serves the classes, singletons and properties of an application, below its {@code @ApplicationPath}. */
    public ServerBuilder application(Application application) {
        this.application = requireNonNull(application, "application");
        return this;
    }

    /** The path below which everything is served. Default: {@code /}. */
    public ServerBuilder rootPath(String path) {
        rootPath = requireNonNull(path, "rootPath");
        return this;
    }

    /** The address to listen on. Default: all. */
    public ServerBuilder host(String host) {
        this.host = requireNonNull(host, "host");
        return this;
    }

    /** Default: 8080. With 0 the system chooses. */
    public ServerBuilder port(int port) {
        this.port = checkPort("port", port);
        return this;
    }

    /** Opens the admin port alone, for a process that serves something other than HTTP. */
    public ServerBuilder withoutApplicationPort() {
        served = false;
        return this;
    }

    /** Makes the application's port speak TLS. */
    public ServerBuilder tls(Tls keys) {
        tls = requireNonNull(keys, "keys");
        return this;
    }

    /** Whether the application's port speaks HTTP/2 as well as HTTP/1.1. Default: it does. */
    public ServerBuilder http2(boolean spoken) {
        http2 = spoken;
        return this;
    }

    /** The address of the admin port. Default: loopback, as the port asks for no password. */
    public ServerBuilder adminHost(String host) {
        adminHost = requireNonNull(host, "adminHost");
        return this;
    }

    /** Default: 8081, or 0 if the application's port is 0. */
    public ServerBuilder adminPort(int port) {
        adminPort = checkPort("adminPort", port);
        admin = true;
        return this;
    }

    public ServerBuilder withoutAdminPort() {
        admin = false;
        return this;
    }

    /** Opens a port that serves only {@code /live} and {@code /ready}, on the application's host. Default: none. */
    public ServerBuilder probePort(int port) {
        probePort = checkPort("probePort", port);
        return this;
    }

    /** Adds a check that readiness and {@code /healthcheck} depend on. Liveness does not. */
    public ServerBuilder healthCheck(String name, HealthCheck check) {
        if (name.equals(SERVER_CHECK)
                || name.equals(LOG_CHECK)
                || healthChecks.putIfAbsent(name, requireNonNull(check, "check")) != null) {
            throw new IllegalArgumentException(
                    "There is already a health check named '" + name + "'. Choose another name");
        }
        return this;
    }

    /** Adds a check that liveness depends on too. It should fail only if a restart is the remedy. */
    public ServerBuilder livenessCheck(String name, HealthCheck check) {
        healthCheck(name, check);
        livenessChecks.add(name);
        return this;
    }

    /** How long a check may run before it counts as failed, and is interrupted. Default: 5 seconds. */
    public ServerBuilder healthCheckTimeout(Duration timeout) {
        healthCheckTimeout = positive("healthCheckTimeout", timeout);
        return this;
    }

    /** Logs in the users of bearer tokens. */
    public ServerBuilder bearerLogin(BearerLogin check) {
        login = requireNonNull(check, "check");
        return this;
    }

    /**
     * Whether the server enforces {@code @RolesAllowed}. With false it lets everyone through, and your own code must check
     * the roles. Default: it does.
     */
    public ServerBuilder enforceRoles(boolean byServer) {
        enforceRoles = byServer;
        return this;
    }

    /** Believes what the proxies at these IP addresses, or in ranges such as {@code 10.0.0.0/8}, say of their clients. Default: none. */
    public ServerBuilder trustedProxies(String... addresses) {
        trustedProxies = new Networks(addresses);
        return this;
    }

    /**
     * The headers that the trusted proxies set. Name no other, as a proxy passes on what a client sends. Default:
     * X-Forwarded-For and X-Forwarded-Proto, or none with the PROXY protocol.
     */
    public ServerBuilder forwardedHeaders(String... names) {
        forwardedHeaders = Forwarding.named(names);
        return this;
    }

    /** Whether a connection from a trusted proxy may start with a PROXY header. Default: it may not. */
    public ServerBuilder proxyProtocol(boolean read) {
        proxyProtocol = read;
        return this;
    }

    /** Lets web pages of other origins call the application. */
    public ServerBuilder cors(Cors rules) {
        cors = requireNonNull(rules, "rules");
        return this;
    }

    /** Whether each request gets an X-Request-Id, which its reply and both logs carry. Default: it does not. */
    public ServerBuilder requestIds(boolean given) {
        requestIds = given;
        return this;
    }

    /** Whether the access log and the application's log are JSON. The second is shared by the whole JVM. Default: they are text. */
    public ServerBuilder jsonLogs(boolean json) {
        jsonLogs = json;
        return this;
    }

    /** Makes a span of each request. With OpenTelemetry's agent, that happens without this call. */
    public ServerBuilder tracing(Tracing spans) {
        tracing = requireNonNull(spans, "spans");
        return this;
    }

    /** Serves {@code /openapi.json} and {@code /openapi.yaml}. It needs {@code io.swagger.core.v3:swagger-jaxrs2-jakarta}. */
    public ServerBuilder openApi(String title, String version) {
        openApi = new ApiTitle(requireNonNull(title, "title"), requireNonNull(version, "version"));
        return this;
    }

    /**
     * Takes settings from variables such as FAIRING_PORT, usually those of {@link System#getenv()}. They replace what
     * earlier calls have set.
     *
     * @throws IllegalArgumentException naming each variable that is wrong or unknown
     */
    public ServerBuilder environment(Map<String, String> variables) {
        EnvironmentSettings.apply(variables, this);
        return this;
    }

    /** The registry to record in and to serve, for an application that needs it before the server starts. */
    public ServerBuilder metrics(PrometheusMeterRegistry registry) {
        metrics = requireNonNull(registry, "registry");
        return this;
    }

    /** Default: the combined format plus duration, on standard output. */
    public ServerBuilder accessLog(AccessLogOptions options) {
        accessLog = requireNonNull(options, "options");
        return this;
    }

    public ServerBuilder withoutAccessLog() {
        accessLog = null;
        return this;
    }

    /** Default: one that refuses a value that it would have to change, writes dates as ISO text, and ignores unknown properties. */
    public ServerBuilder objectMapper(ObjectMapper mapper) {
        objectMapper = requireNonNull(mapper, "mapper");
        return this;
    }

    /** Default: Hibernate Validator. The caller closes the factory. */
    public ServerBuilder validatorFactory(ValidatorFactory factory) {
        validatorFactory = requireNonNull(factory, "factory");
        return this;
    }

    /** Default: half the cores, but at least two on a machine that has two. */
    public ServerBuilder eventLoops(int count) {
        eventLoops = (int) atLeast(1, "eventLoops", count);
        return this;
    }

    /** How many requests may run, or block, at once. Default: 1,024. */
    public ServerBuilder maxWorkers(int count) {
        maxWorkers = (int) atLeast(1, "maxWorkers", count);
        return this;
    }

    /** How many more may wait for a worker before the answer is 503. Default: 10,000. */
    public ServerBuilder maxQueuedRequests(int count) {
        maxQueuedRequests = (int) atLeast(0, "maxQueuedRequests", count);
        return this;
    }

    /** How many bytes the waiting requests may hold before the answer is 503. Default: an eighth of the heap. */
    public ServerBuilder maxQueuedBytes(long bytes) {
        limits.maxQueuedBytes = atLeast(64 * 1024, "maxQueuedBytes", bytes);
        return this;
    }

    /** Runs each request on a virtual thread, on JDK 21 or later. Those that would have queued then run too. */
    public ServerBuilder virtualThreads(boolean virtual) {
        virtualThreads = virtual;
        return this;
    }

    /** In bytes. Default: 8 KiB. */
    public ServerBuilder maxRequestLine(int bytes) {
        limits.maxRequestLine = (int) atLeast(16, "maxRequestLine", bytes);
        return this;
    }

    /** In bytes, all headers together. Default: 16 KiB. */
    public ServerBuilder maxHeaders(int bytes) {
        limits.maxHeaders = (int) atLeast(16, "maxHeaders", bytes);
        return this;
    }

    /** In bytes, for a body that is read into memory. An InputStream or Reader has no limit. Default: 10 MiB. */
    public ServerBuilder maxBufferedBody(long bytes) {
        maxBufferedBody = atLeast(0, "maxBufferedBody", bytes);
        return this;
    }

    /** In bytes, for a multipart body or a File, which go to a temporary file. Default: 256 MiB. */
    public ServerBuilder maxSpooledBody(long bytes) {
        maxSpooledBody = atLeast(0, "maxSpooledBody", bytes);
        return this;
    }

    /** Where those temporary files go. Default: {@code java.io.tmpdir}. */
    public ServerBuilder spoolDirectory(Path directory) {
        if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw new IllegalArgumentException(
                    "spoolDirectory is " + directory + ". It must be a directory that can be written to");
        }
        spoolDirectory = directory;
        return this;
    }

    /** How many parts a multipart body may have. Default: 1,000. */
    public ServerBuilder maxParts(int count) {
        maxParts = (int) atLeast(1, "maxParts", count);
        return this;
    }

    /** How many fields a form or a query may have. Default: 10,000. */
    public ServerBuilder maxFormFields(int count) {
        maxFormFields = (int) atLeast(1, "maxFormFields", count);
        return this;
    }

    /** How deep the JSON of a request may nest. Default: the mapper's own limit, which is 1,000 unless it was changed. */
    public ServerBuilder maxJsonDepth(int depth) {
        maxJsonDepth = (int) atLeast(1, "maxJsonDepth", depth);
        return this;
    }

    /** Past it, a connection's first request gets 503. Default: 100,000. */
    public ServerBuilder maxConnections(int count) {
        limits.maxConnections = (int) atLeast(1, "maxConnections", count);
        return this;
    }

    /** How many HTTP/1.1 requests may wait for their turn on one connection. Default: 4,096. */
    public ServerBuilder maxPipelinedRequests(int count) {
        limits.maxPipelinedRequests = (int) atLeast(0, "maxPipelinedRequests", count);
        return this;
    }

    /** On one HTTP/2 connection. Default: 256. */
    public ServerBuilder maxConcurrentStreams(int count) {
        limits.maxConcurrentStreams = (int) atLeast(1, "maxConcurrentStreams", count);
        return this;
    }

    /** How many streams of one HTTP/2 connection may be reset in 30 seconds. Default: 1,000. */
    public ServerBuilder maxResets(int count) {
        limits.maxResets = (int) atLeast(1, "maxResets", count);
        return this;
    }

    /** How long a connection may have no request. The other timeouts follow it unless they are set. Default: 30 seconds. */
    public ServerBuilder idleTimeout(Duration timeout) {
        limits.idleTimeout = positive("idleTimeout", timeout);
        return this;
    }

    /** How long a TLS handshake may take, and a request's head from its first byte. */
    public ServerBuilder headerTimeout(Duration timeout) {
        limits.headerTimeout = positive("headerTimeout", timeout);
        return this;
    }

    /** How long a request body may pause, or by how much it may fall behind {@link #minBodyRate}. */
    public ServerBuilder bodyTimeout(Duration timeout) {
        limits.bodyTimeout = positive("bodyTimeout", timeout);
        return this;
    }

    /** In bytes a second. With 0 any byte is enough. Default: 100. */
    public ServerBuilder minBodyRate(long bytesPerSecond) {
        limits.minBodyRate = atLeast(0, "minBodyRate", bytesPerSecond);
        return this;
    }

    /** How long a client may read none of a reply. */
    public ServerBuilder writeTimeout(Duration timeout) {
        limits.writeTimeout = positive("writeTimeout", timeout);
        return this;
    }

    /** How long requests in flight may take when the server stops. Default: 30 seconds. */
    public ServerBuilder shutdownGracePeriod(Duration period) {
        atLeast(0, "shutdownGracePeriod in milliseconds", period.toMillis());
        shutdownGracePeriod = period;
        return this;
    }

    /** How long a stopping server goes on serving while its readiness fails, so that a balancer can turn away. Default: none. */
    public ServerBuilder drainDelay(Duration delay) {
        atLeast(0, "drainDelay in milliseconds", delay.toMillis());
        drainDelay = delay;
        return this;
    }

    /** Closes something, such as a pool, once the last request has ended. What was added last is closed first. */
    public ServerBuilder onStop(AutoCloseable callback) {
        stopCallbacks.add(requireNonNull(callback, "callback"));
        return this;
    }

    /**
     * Links the application and starts to serve it.
     *
     * @throws dev.fairing.LinkException with every problem of the application, before any port is opened
     * @throws java.io.UncheckedIOException if a port or the log's file cannot be opened
     */
    public FairingServer start() {

        if (!admin && !adminComponents.isEmpty()) {
            throw new IllegalStateException("registerOnAdminPort and withoutAdminPort do not go together");
        }
        if (!served
                && (!admin || !components.isEmpty() || application.getClass() != Application.class || tls != null)) {
            throw new IllegalStateException(
                    "withoutApplicationPort goes with none of register, application, tls and withoutAdminPort");
        }
        if (trustedProxies == null && (proxyProtocol || forwardedHeaders != null)) {
            throw new IllegalStateException(
                    "proxyProtocol and forwardedHeaders need trustedProxies, as any client could otherwise pose as another");
        }
        StopSignal signal = StopSignal.listen(shutdownGracePeriod);
        try {
            Linking linking = new Linking(this);
            HeadStart.inBackground(HttpServer::preload);
            ApplicationHost linked = linking.application();
            ApplicationHost linkedAdmin = linking.admin();
            linking.cache.start();
            FairingServer server = new FairingServer(this, linked, linkedAdmin, linking.cache, signal);
            signal.started(server::close);
            return server;
        } catch (RuntimeException | Error e) {
            signal.ignore();
            throw e;
        }
    }

    BodyLimits bodyLimits() {
        return new BodyLimits(maxBufferedBody, maxSpooledBody, maxFormFields, maxParts, spoolDirectory);
    }

    int adminPort() {
        return adminPort != null ? adminPort : port == 0 ? 0 : 8081;
    }

    private static Duration positive(String setting, Duration timeout) {
        atLeast(1, setting + " in milliseconds", timeout.toMillis());
        return timeout;
    }

    private static int checkPort(String setting, int port) {
        if (port < 0 || port > 65535) {
            throw new IllegalArgumentException(
                    setting + " is " + port + ". It must be from 1 to 65535, or 0 for any free port");
        }
        return port;
    }

    private static long atLeast(long least, String setting, long value) {
        if (value < least) {
            throw new IllegalArgumentException(setting + " is " + value + ". It must be at least " + least);
        }
        return value;
    }
}
