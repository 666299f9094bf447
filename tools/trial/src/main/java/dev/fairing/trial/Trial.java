package dev.fairing.trial;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.load.run.Pace;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Mix;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.Source;
import dev.fairing.requests.client.Client;
import dev.fairing.requests.log.AccessLog;
import dev.fairing.verify.Verification;
import dev.fairing.verify.Verifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starts a service twice, compares the two copies, and stops them whatever happens. */
public final class Trial {
    /**
     * How to run a trial.
     *
     * @param agent the jar of Fairing's agent
     * @param pace its rate is that of the paced slices, or 0 for half of the slower copy's throughput. Its warm-up is the
     *     longest that a copy gets, and its duration that of one slice
     * @param repeatWrites whether the load includes the requests that write
     */
    public record Options(
            List<String> command,
            Path agent,
            double startSeconds,
            int rounds,
            Pace pace,
            boolean repeatWrites,
            Client.Settings client,
            Verifier.Options verify) {}

    /**
     * All that a trial found.
     *
     * @param routes with the requests that the comparison of replies sent to each
     * @param speeds null if nothing was measured
     * @param cache null unless the requests of a log were measured
     */
    public record Result(
            Verification replies,
            List<Route> routes,
            @Nullable Speeds speeds,
            @Nullable CacheAdvice cache,
            List<String> notes,
            boolean interrupted) {}

    private final Options options;
    private final Secrets secrets;
    private final Consumer<String> progress;
    private final CompletableFuture<?> interrupt;
    private final List<String> notes = new ArrayList<>();

    public Trial(Options options, Secrets secrets, Consumer<String> progress, CompletableFuture<?> interrupt) {
        this.options = options;
        this.secrets = secrets;
        this.progress = progress;
        this.interrupt = interrupt;
    }

    /**
     * The copies start one after the other, so that the second finds any migration of the first already done.
     *
     * @param source is given the stock copy, which may serve the OpenAPI document
     * @throws ServiceFailure if a copy does not start, or ends
     */
    public Result run(Function<Client, Source> source, Verifier.Observer verifying) {
        try (Copy stock = new Copy("stock", options.command, options.agent)) {
            awaitStart(stock);
            try (Copy connector = new Copy("connector", options.command, options.agent)) {
                awaitStart(connector);
                try (Client toStock = new Client(stock.url(), options.client);
                        Client toConnector = new Client(connector.url(), options.client)) {
                    notes.addAll(connector.notes());
                    return compare(source.apply(toStock), stock, toStock, connector, toConnector, verifying);
                } finally {
                    progress.accept("Stopping both copies");
                }
            }
        }
    }

    private void awaitStart(Copy copy) {
        progress.accept("Starting the " + copy.name + " copy");
        copy.awaitStart(options.startSeconds, interrupt);
        if (interrupt.isDone()) {
            throw new ToolException("The trial was interrupted while the service was starting.");
        }
    }

    private Result compare(
            Source source,
            Copy stock,
            Client toStock,
            Copy connector,
            Client toConnector,
            Verifier.Observer verifying) {
        progress.accept("Comparing the replies");
        Verification compared =
                new Verifier(toStock, toConnector, options.verify, secrets, interrupt).run(source, verifying);
        List<Route> routes = interrupt.isDone() ? List.of() : routesOf(connector);
        // Stock Dropwizard would then have been compared with itself.
        Verification replies = routes.isEmpty() && !interrupt.isDone()
                ? compared.doubting(
                        "Fairing did not serve the connector's copy, or its admin page /fairing could not be read."
                                + connector.whyOnStock())
                : compared;
        Speeds speeds = null;
        CacheAdvice cache = null;
        try {
            if (replies.doubts().isEmpty() && replies.stoppedBy() == null) {
                speeds = measure(
                        withoutFailures(source.toMix(entry -> options.repeatWrites || !entry.writes()), replies),
                        stock,
                        toStock,
                        connector,
                        toConnector);
            }
            if (speeds != null && source instanceof AccessLog log) {
                cache = adviseOnCache(log, routes, speeds, toStock);
            }
            stock.running();
            connector.running();
        } catch (ToolException | ServiceFailure e) {
            // Ctrl-C in a terminal reaches the copies too, and they may end before this process has heard of it.
            CompletableFuture.anyOf(interrupt)
                    .completeOnTimeout(null, 1, SECONDS)
                    .join();
            if (!interrupt.isDone()) {
                stock.running();
                connector.running();
                throw e;
            }
        }
        return new Result(replies, routes, speeds, cache, notes, interrupt.isDone());
    }

    private @Nullable CacheAdvice adviseOnCache(AccessLog log, List<Route> routes, Speeds speeds, Client toStock) {
        progress.accept("Playing the log against the reply cache");
        CacheReplay replay = new CacheReplay(routes);
        log.readWithTimes(request -> {
            replay.add(request);
            return !interrupt.isDone();
        });
        return interrupt.isDone()
                ? null
                : CacheAdvice.of(replay, speeds, samples -> Repeats.objections(toStock, samples));
    }

    /** Dropwizard's request log also has the admin port's requests, such as health checks, which would be measured as 404s. */
    private Mix withoutFailures(Mix mix, Verification replies) {
        Set<String> failing = Set.copyOf(replies.routes().onlyErrors());
        Mix rest = mix.toMix(entry -> !entry.check().expectsSuccess() || !failing.contains(entry.name()));
        if (rest.entries().isEmpty() || rest.entries().size() == mix.entries().size()) {
            return mix;
        }
        notes.add("Requests that should succeed, but only ever got errors, were left out of the measuring.");
        return rest;
    }

    private List<Route> routesOf(Copy connector) {
        try (Client admin = new Client(
                connector.adminUrl(),
                new Client.Settings(options.client.trust(), List.of(), options.client.timeoutSeconds()))) {
            return Route.read(admin);
        } catch (ToolException e) {
            notes.add("The lanes are not known. " + e.getMessage());
            return List.of();
        }
    }

    private @Nullable Speeds measure(Mix mix, Copy stock, Client toStock, Copy connector, Client toConnector) {
        if (mix.entries().isEmpty()) {
            notes.add(
                    "Nothing was measured, as all requests write. With --repeat-writes they are sent many thousands of times.");
            return null;
        }
        if (options.verify.writes() && !options.repeatWrites) {
            notes.add(
                    "Requests that write were compared, but not measured. With --repeat-writes they are sent many thousands of times.");
        }
        return new Measuring(options, progress, interrupt)
                .run(
                        new Subject(stock, toStock, mix, options.pace, interrupt),
                        new Subject(connector, toConnector, mix, options.pace, interrupt),
                        mix.names());
    }
}
