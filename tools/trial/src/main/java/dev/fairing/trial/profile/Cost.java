package dev.fairing.trial.profile;

import dev.fairing.load.profile.GeneralLibraries;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a request's CPU can go to. Each is known by the packages or native libraries of its code, and has its usual remedy. */
public enum Cost {
    COMPRESSION(
            "compression",
            "Send less: page a list, or drop fields. If you have set deflateCompressionLevel, remove it, so that Fairing's faster compressor is used. A stream cannot use that. A reply that many clients fetch can be compressed once, by the reply cache or as a view.",
            "java.util.zip.Deflater",
            "java.util.zip.Inflater",
            "java.util.zip.GZIP",
            "java.util.zip.CRC32",
            "com.fulcrumgenomics.jlibdeflate.",
            "dev.fairing.content.coding.",
            "com.aayushatharva.brotli4j.",
            "com.github.luben.zstd."),
    JSON(
            "JSON",
            "Send fewer fields, and make no ObjectMapper for each request. Return objects, not a tree or a string that is parsed again. A large reply that rarely changes can be cached, or be a view.",
            "com.fasterxml.jackson.",
            "tools.jackson.",
            "com.google.gson.",
            "jakarta.json.",
            "org.json.",
            "org.eclipse.yasson.",
            "org.eclipse.parsson.",
            "com.squareup.moshi.",
            "com.alibaba.fastjson",
            "kotlinx.serialization."),
    DATABASE(
            "the database's driver and mapping",
            "Make fewer queries for each request, and select only the columns that it needs. With JDBI, attach a DAO once for each handle, and prefer a row mapper to reflection. With Hibernate, look for a query inside a loop.",
            "org.jdbi.",
            "org.skife.jdbi.",
            "org.hibernate.",
            "org.jooq.",
            "org.apache.ibatis.",
            "org.postgresql.",
            "com.mysql.",
            "org.mariadb.",
            "oracle.jdbc.",
            "com.microsoft.sqlserver.",
            "org.h2.",
            "org.sqlite.",
            "com.zaxxer.hikari.",
            "org.apache.tomcat.jdbc.",
            "com.mongodb.",
            "org.bson.",
            "com.datastax.",
            "redis.clients.",
            "io.lettuce.",
            "org.redisson."),
    OUTBOUND(
            "outbound calls",
            "Keep one client and its connections for all requests, and build each target once. Remember answers that rarely change.",
            "org.glassfish.jersey.client.",
            "org.glassfish.jersey.apache",
            "io.dropwizard.client.",
            "org.apache.hc.",
            "org.apache.http.",
            "okhttp3.",
            "retrofit2.",
            "feign.",
            "jdk.internal.net.http.",
            "sun.net.www.protocol.http",
            "org.eclipse.jetty.client.",
            "io.grpc.",
            "software.amazon.awssdk.",
            "com.amazonaws.",
            "org.apache.kafka.",
            "com.rabbitmq."),
    LOGGING(
            "logging",
            "Log fewer lines for each request, and no stack trace for an expected error. Leave the caller's line out of the pattern, and check that no logger is at DEBUG.",
            "ch.qos.logback.",
            "org.slf4j.",
            "org.apache.logging.",
            "org.apache.log4j.",
            "java.util.logging.",
            "org.jboss.logging.",
            "net.logstash.",
            "io.dropwizard.logging.",
            "io.dropwizard.request.logging.LogbackAccessRequestLog.",
            "dev.fairing.netty.accesslog.",
            "dev.fairing.dropwizard.requestlog."),
    LOGIN(
            "the login",
            "Wrap the authenticator in a CachingAuthenticator, so that a password or a signature is not checked for each request.",
            "io.dropwizard.auth.",
            "com.nimbusds.",
            "io.jsonwebtoken.",
            "com.auth0.",
            "org.jose4j.",
            "org.mindrot.",
            "at.favre.lib.crypto.",
            "org.apache.shiro.",
            "org.pac4j.",
            "org.keycloak.",
            "org.springframework.security."),
    VALIDATION(
            "validation",
            "Leave @Valid off large results, and off values that the service has made itself.",
            "org.hibernate.validator.",
            "jakarta.validation.",
            "io.dropwizard.validation.",
            "io.dropwizard.jersey.validation."),
    TRACING(
            "tracing",
            "Sample fewer requests, and turn off the instrumentation that you do not read.",
            "io.opentelemetry.",
            "datadog."),
    SERVER(
            "the HTTP server, with its sockets",
            "If the route is not on the direct lane, see Routes. Otherwise this is close to the least that a request costs.",
            "dev.fairing.core.",
            "dev.fairing.netty.",
            "dev.fairing.dropwizard.",
            "dev.fairing.shaded.",
            "org.eclipse.jetty.",
            "org.glassfish.jersey.server.",
            "org.glassfish.jersey.servlet."),
    JVM(
            "the garbage collector and the rest of the JVM",
            "Give the heap more room, or make fewer objects for each request."),
    OWN("the service's own code", "Look at the method that is named beside it.");

    /** These work for whoever calls them, as the {@link GeneralLibraries} do. */
    private static final List<String> FRAMEWORKS = List.of(
            "jakarta.",
            "org.glassfish.",
            "org.jvnet.",
            "io.dropwizard.",
            "com.codahale.metrics.",
            "io.micrometer.",
            "io.netty.",
            "okio.",
            "io.leangen.",
            "org.antlr.");

    /** The longest first, so that Hibernate's validator is not taken for Hibernate. */
    private static final List<Map.Entry<String, Cost>> BY_PREFIX = Stream.of(values())
            .flatMap(cost -> cost.prefixes.stream().map(prefix -> Map.entry(prefix, cost)))
            .sorted(Comparator.comparingInt(entry -> -entry.getKey().length()))
            .toList();

    private final String title;
    private final String remedy;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> prefixes;

    Cost(String title, String remedy, String... prefixes) {
        this.title = title;
        this.remedy = remedy;
        this.prefixes = List.of(prefixes);
    }

    public String title() {
        return title;
    }

    public String remedy() {
        return remedy;
    }

    /** Null for a method whose time belongs to its caller. */
    static @Nullable Cost of(String method) {
        return BY_PREFIX.stream()
                .filter(entry -> method.startsWith(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(
                        (GeneralLibraries.have(method) || FRAMEWORKS.stream().anyMatch(method::startsWith))
                                        || method.contains("$$Lambda")
                                        || method.contains("$Proxy")
                                ? null
                                : OWN);
    }

    /** Whether the libraries that it calls work for it, as Jackson does for a JSON log. */
    boolean ownsItsCalls() {
        return this == DATABASE || this == OUTBOUND || this == LOGGING || this == LOGIN || this == TRACING;
    }
}
