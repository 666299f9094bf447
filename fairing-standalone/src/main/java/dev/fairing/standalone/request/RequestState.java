package dev.fairing.standalone.request;

import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Session;
import dev.fairing.core.routing.HeaderLists;
import dev.fairing.standalone.linking.Endpoint;
import dev.fairing.standalone.linking.Matching;
import dev.fairing.standalone.routing.PathMatch;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.Providers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request as an application's own code sees it. Each view is built when it is first asked for. */
public abstract class RequestState implements Session, Matching.Subject {
    private static final ThreadLocal<@Nullable RequestState> CURRENT = new ThreadLocal<>();

    final Call call;
    final RequestSettings settings;

    @Nullable
    Response abortResponse;

    private String method;
    private @Nullable RequestUri uri;
    private @Nullable RequestHeaders headers;
    private @Nullable RequestBody body;
    private @Nullable Spool spool;
    private @Nullable FilterRequest context;
    private Stage stage = Stage.START;

    protected RequestState(Call call, RequestSettings settings) {
        this.call = call;
        this.settings = settings;
        this.method = call.exchange().method();
    }

    public static RequestState of(Call call) {
        return (RequestState) call.session();
    }

    /** The request that this thread is serving. */
    public static RequestState current() {
        RequestState current = CURRENT.get();
        if (current == null) {
            throw new IllegalStateException("A @Context object was used on a thread that is not serving a request."
                    + " Take it as a method parameter, and hand that to the other thread");
        }
        return current;
    }

    /** The providers of the request that this thread is serving, if it is serving one. */
    public static @Nullable Providers currentProviders() {
        RequestState current = CURRENT.get();
        return current == null ? null : current.settings.providers();
    }

    @Override
    public void runInScope(Runnable stretch) {
        RequestState outer = CURRENT.get();
        CURRENT.set(this);
        try {
            call.exchange().within(stretch);
        } finally {
            CURRENT.set(outer);
        }
    }

    @Override
    public void reached(Stage reached) {
        stage = reached;
        if (reached == Stage.FINISHED && spool != null) {
            spool.release();
        }
    }

    /** Whether the request has not yet got as far as a stage. */
    protected boolean isBefore(Stage limit) {
        return stage.compareTo(limit) < 0;
    }

    @Override
    public String method() {
        return method;
    }

    void method(String method) {
        this.method = method;
    }

    @Override
    public @Nullable String path() {
        return uri().pathToMatch();
    }

    @Override
    public @Nullable String header(String name) {
        return HeaderLists.join(headerLines(name));
    }

    public List<String> headerLines(String name) {
        return headers == null ? call.exchange().headers(name) : headers.lines(name);
    }

    @Override
    public @Nullable Response abortResponse() {
        return abortResponse;
    }

    @Override
    public FilterRequest requestContext() {
        if (context == null) {
            context = new FilterRequest(this);
        }
        return context;
    }

    public RequestUri uri() {
        if (uri == null) {
            uri = new RequestUri(call, settings.basePath());
        }
        return uri;
    }

    public RequestHeaders headers() {
        if (headers == null) {
            headers = new RequestHeaders(call.exchange());
        }
        return headers;
    }

    public RequestBody body() {
        if (body == null) {
            body = new RequestBody(this);
        }
        return body;
    }

    public Spool spool() {
        if (spool == null) {
            spool = new Spool(settings.limits().spoolDirectory());
        }
        return spool;
    }

    public RequestSettings settings() {
        return settings;
    }

    public Call call() {
        return call;
    }

    public void addVary(MultivaluedMap<String, Object> reply) {
        if (context != null) {
            context.addVary(reply);
        }
    }

    /** How the path has matched so far, or null before matching. */
    public abstract @Nullable PathMatch pathMatch();

    /** The resource instances matched so far, the last first. */
    public abstract List<Object> matchedResources();

    /** The resource method that will run, or null if there is none or none yet. */
    public abstract @Nullable Endpoint endpoint();
}
