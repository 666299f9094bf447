package dev.fairing.standalone.application;

import static java.util.Objects.requireNonNull;

import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.cache.routes.Write;
import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Reply;
import dev.fairing.core.engine.Route;
import dev.fairing.core.engine.Suspension;
import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.standalone.linking.Checks;
import dev.fairing.standalone.linking.Endpoint;
import dev.fairing.standalone.linking.Linker;
import dev.fairing.standalone.linking.Matching;
import dev.fairing.standalone.model.Roles;
import dev.fairing.standalone.request.RequestSettings;
import dev.fairing.standalone.request.RequestState;
import dev.fairing.standalone.response.ApplicationReply;
import dev.fairing.standalone.response.FilterResponse;
import dev.fairing.standalone.response.WriterChoices;
import dev.fairing.standalone.routing.PathMatch;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Providers;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request to a plain application: its way to a route, and from a result or failure to a reply (Jakarta REST 3.3). */
final class ApplicationSession extends RequestState implements ApplicationReply.Origin {
    private static final Logger LOG = LoggerFactory.getLogger(ApplicationSession.class);

    private final Linker linker;
    private final Providers providers;
    private final CachedRoutes cache;
    private final long startNanos;
    private volatile @Nullable Write write;
    private @Nullable Matching matching;
    private @Nullable LoginProgress login;

    ApplicationSession(Call call, RequestSettings settings, Linker linker, CachedRoutes cache) {
        super(call, settings);
        this.cache = cache;
        this.startNanos = cache.isEmpty() ? 0 : System.nanoTime();
        this.linker = linker;
        this.providers = settings.providers();
    }

    private Matching matching() {
        if (matching == null) {
            matching = new Matching(call(), this, linker);
        }
        return matching;
    }

    @Override
    public @Nullable Route peek() {
        return matching().peek();
    }

    @Override
    public Route match() throws Throwable {
        return matching().complete();
    }

    @Override
    public @Nullable PathMatch pathMatch() {
        noteReadOfMatch();
        return matching == null ? null : matching.path();
    }

    @Override
    public List<Object> matchedResources() {
        noteReadOfMatch();
        // A login filter that asks for the resource gets it, although the roles are not yet checked.
        if (matching != null && isBefore(Stage.REQUEST_FILTERED)) {
            matching.makeResource();
        }
        return matching == null ? List.of() : matching.resources();
    }

    @Override
    public @Nullable Endpoint endpoint() {
        noteReadOfMatch();
        return matching == null ? null : matching.endpoint();
    }

    private void noteReadOfMatch() {
        if (login != null) {
            login.matchWasRead();
        }
    }

    /** Runs those of the login filters that have not run before a locator. */
    void logIn(List<ContainerRequestFilter> filters) throws IOException {
        if (login == null) {
            login = new LoginProgress();
        }
        login.run(filters, this);
    }

    /** The request has the roles that it needs so far. */
    void admit() {
        matching().makeResource();
    }

    Roles withLocators(Roles own) {
        return matching().withLocators(own);
    }

    @Override
    public long startNanos() {
        return startNanos;
    }

    @Override
    public void reached(Stage stage) {
        Write running = write;
        if (stage == Stage.METHOD_STARTED && !cache.isEmpty()) {
            write = cache.beginWrite(method(), this::matchedResources);
        } else if (stage == Stage.FINISHED && running != null) {
            running.end();
        }
        super.reached(stage);
    }

    @Override
    public void answeredLate() {
        Write ended = write;
        if (ended != null) {
            ended.finishedLate();
        }
    }

    @Override
    public Suspension suspend() {
        // From here on another thread may end the request, and it must find the spool that this one fills.
        spool();
        return new Suspension(call());
    }

    @Override
    public Reply replyWith(Response response) {
        return replyOf(FilterResponse.of(response));
    }

    private Reply replyOf(FilterResponse response) {
        Write running = write;
        if (running != null) {
            running.answered(response.getStatus());
        }
        return new ApplicationReply(call(), this, response);
    }

    @Override
    public Reply replyTo(@Nullable Object result) {
        Endpoint endpoint = endpoint();
        if (endpoint == null) {
            return replyWith((Response) requireNonNull(result));
        }
        Checks.OfResult check = endpoint.checks().result();
        if (check != null && call().result() instanceof CompletionStage<?> stage && !wasCancelled(stage)) {
            check.check(call().resource(), result);
        }
        return replyOf(FilterResponse.ofResult(entityOf(result), endpoint.method()));
    }

    private static boolean wasCancelled(CompletionStage<?> stage) {
        return stage instanceof Future<?> future && future.isCancelled();
    }

    /** As in Dropwizard, an empty Optional is a 404. */
    private static @Nullable Object entityOf(@Nullable Object result) {
        if (result instanceof Optional<?> optional) {
            return optional.orElseThrow(NotFoundException::new);
        } else if (result instanceof OptionalInt optional) {
            return optional.orElseThrow(NotFoundException::new);
        } else if (result instanceof OptionalLong optional) {
            return optional.orElseThrow(NotFoundException::new);
        }
        return result instanceof OptionalDouble optional ? optional.orElseThrow(NotFoundException::new) : result;
    }

    @Override
    public @Nullable Reply replyToFailure(Throwable thrown) {
        if (isOutside()) {
            return null;
        }
        Throwable failure = thrown;
        while ((failure instanceof CompletionException || failure instanceof ExecutionException)
                && failure.getCause() != null) {
            failure = requireNonNull(failure.getCause());
        }
        Response response = failure instanceof CancellationException && call().isSuspended()
                ? Response.status(Response.Status.SERVICE_UNAVAILABLE).build()
                : map(failure);
        return response == null ? null : replyWith(response);
    }

    private @Nullable Response map(Throwable failure) {
        Response own = failure instanceof WebApplicationException web ? web.getResponse() : null;
        if (own != null && own.hasEntity()) {
            return own;
        }
        @SuppressWarnings("unchecked")
        Class<Throwable> type = (Class<Throwable>) failure.getClass();
        ExceptionMapper<Throwable> mapper = providers.getExceptionMapper(type);
        if (mapper == null) {
            return own;
        }
        Response mapped = mapper.toResponse(failure);
        return mapped == null ? Response.noContent().build() : mapped;
    }

    @Override
    public void giveUp(Throwable failure) {
        if (isOutside()) {
            ErrorReplies.send(call().exchange(), 404, "HTTP 404 Not Found");
        } else {
            ErrorReplies.send(call().exchange(), 500, ErrorReplies.logUnexpected(LOG, failure));
        }
    }

    /** An application's mappers have no say in a request for a path that is not the application's. */
    private boolean isOutside() {
        return matching != null && matching.isOutside();
    }

    @Override
    public WriterChoices writers() {
        return matching == null ? linker.writersWithoutRoute() : matching.writers();
    }

    @Override
    public MediaType negotiatedType() {
        return matching == null ? MediaType.WILDCARD_TYPE : matching.type();
    }

    @Override
    public @Nullable String accept() {
        return header(HttpHeaders.ACCEPT);
    }

    @Override
    public URI baseUri() {
        return uri().getBaseUri();
    }
}
