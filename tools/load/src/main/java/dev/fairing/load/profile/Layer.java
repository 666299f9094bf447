package dev.fairing.load.profile;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The layers of a service, by the packages of their code. */
enum Layer {
    JSON(
            "com.fasterxml.jackson.",
            "tools.jackson.",
            "com.google.gson.",
            "jakarta.json.",
            "org.eclipse.yasson.",
            "org.eclipse.parsson.",
            "com.squareup.moshi.",
            "com.alibaba.fastjson",
            "kotlinx.serialization.",
            "io.dropwizard.jackson.",
            "io.dropwizard.jersey.jackson.",
            "dev.fairing.standalone.JsonProvider"),
    VALIDATION(
            "org.hibernate.validator.",
            "jakarta.validation.",
            "javax.validation.",
            "org.glassfish.jersey.server.validation.",
            "io.dropwizard.validation.",
            "io.dropwizard.jersey.validation.",
            "dev.fairing.standalone.BeanValidation",
            "dev.fairing.dropwizard.jersey.MethodValidation"),
    LOGGING(
            "ch.qos.logback.",
            "org.slf4j.",
            "org.apache.logging.",
            "org.apache.log4j.",
            "java.util.logging.",
            "org.jboss.logging.",
            "org.jboss.logmanager.",
            "net.logstash.",
            "io.dropwizard.logging.",
            "io.dropwizard.request.logging.",
            "org.eclipse.jetty.server.CustomRequestLog",
            "dev.fairing.netty.accesslog.",
            "dev.fairing.dropwizard.requestlog."),
    TRANSPORT(
            "io.netty.",
            "dev.fairing.shaded.io.netty.",
            "org.eclipse.jetty.",
            "org.apache.catalina.",
            "org.apache.coyote.",
            "org.apache.tomcat.",
            "io.undertow.",
            "org.xnio.",
            "io.vertx.",
            "org.glassfish.grizzly.",
            "sun.net.httpserver.",
            "dev.fairing.netty.",
            "dev.fairing.dropwizard.connector.",
            "dev.fairing.dropwizard.bridge.",
            "dev.fairing.dropwizard.direct."),
    FRAMEWORK(
            "org.glassfish.",
            "org.jvnet.hk2.",
            "org.jboss.resteasy.",
            "org.apache.cxf.",
            "org.springframework.",
            "io.quarkus.",
            "io.micronaut.",
            "io.dropwizard.",
            "com.codahale.metrics.",
            "io.micrometer.",
            "jakarta.ws.rs.",
            "jakarta.servlet.",
            "dev.fairing.core.",
            "dev.fairing.standalone.",
            "dev.fairing.dropwizard."),
    APPLICATION,
    /** A stack with nothing but the JDK and general libraries. */
    OTHER;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> prefixes;

    Layer(String... prefixes) {
        this.prefixes = List.of(prefixes);
    }

    /** Null for a class whose time belongs to its caller. */
    static @Nullable Layer of(String className) {
        for (Layer layer : values()) {
            if (layer.prefixes.stream().anyMatch(className::startsWith)) {
                return layer;
            }
        }
        return GeneralLibraries.have(className) ? null : APPLICATION;
    }

    String title() {
        return this == JSON ? name() : name().toLowerCase(Locale.ROOT);
    }
}
