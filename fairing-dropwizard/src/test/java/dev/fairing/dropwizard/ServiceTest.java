package dev.fairing.dropwizard;

import static org.assertj.core.api.Assertions.assertThat;

import io.dropwizard.core.setup.Environment;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Starts services that have the {@link Sample} resource, and stops them after each test. */
abstract class ServiceTest {
    @TempDir
    Path folder;

    final Sample sample = new Sample();
    private final List<RunningService> started = new ArrayList<>();

    final RunningService start(Way way, String yaml) {
        return start(way, yaml, environment -> {});
    }

    final RunningService start(Way way, String yaml, Consumer<Environment> setUp) {
        RunningService service = RunningService.of(way, folder, yaml, environment -> {
            environment.jersey().register(sample);
            setUp.accept(environment);
        });
        started.add(service);
        return service;
    }

    /** Compares the connector with stock Dropwizard, and returns the connector's service. */
    final RunningService assertSameReplies(String yaml, Probe... probes) {
        RunningService stock = start(Way.STOCK, yaml);
        RunningService connector = start(Way.CONNECTOR, yaml);
        for (Probe probe : probes) {
            assertThat(probe.replyFrom(connector)).as(probe.toString()).isEqualTo(probe.replyFrom(stock));
        }
        return connector;
    }

    interface Filtering {
        void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
                throws IOException, ServletException;
    }

    interface Serving {
        void serve(HttpServletRequest request, HttpServletResponse response) throws IOException;
    }

    static void filter(Environment environment, String pattern, Filtering code) {
        Filter filter = (request, response, chain) ->
                code.filter((HttpServletRequest) request, (HttpServletResponse) response, chain);
        environment
                .servlets()
                .addFilter(pattern, filter)
                .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), true, pattern);
    }

    static void servlet(Environment environment, String pattern, Serving code) {
        environment
                .servlets()
                .addServlet(pattern, new HttpServlet() {
                    @Override
                    protected void service(HttpServletRequest request, HttpServletResponse response)
                            throws IOException {
                        code.serve(request, response);
                    }
                })
                .addMapping(pattern);
    }

    @AfterEach
    final void stopAll() {
        sample.release.release(1000);
        started.forEach(RunningService::close);
    }
}
