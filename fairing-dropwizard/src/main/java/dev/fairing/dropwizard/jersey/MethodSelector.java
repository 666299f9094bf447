package dev.fairing.dropwizard.jersey;

import static java.util.Objects.requireNonNull;

import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Type;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.glassfish.jersey.internal.MapPropertiesDelegate;
import org.glassfish.jersey.process.internal.Stage;
import org.glassfish.jersey.process.internal.Stages;
import org.glassfish.jersey.server.ContainerRequest;
import org.glassfish.jersey.server.ContainerResponse;
import org.glassfish.jersey.server.internal.monitoring.EmptyRequestEventBuilder;
import org.glassfish.jersey.server.internal.process.RequestProcessingContext;
import org.glassfish.jersey.server.internal.routing.UriRoutingContext;
import org.glassfish.jersey.server.model.ResourceMethod;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the methods of one path. The choice depends only on the HTTP method, Content-Type and Accept, so
 * Jersey's own selector is asked once for each such combination, and its answer is remembered.
 */
final class MethodSelector implements Node {
    private static final MethodHandle SELECT = Internals.method(
            Internals.ROUTING + "AbstractMethodSelectingRouter", "getMethodRouter", RequestProcessingContext.class);
    private static final int MAX_REMEMBERED = 128;
    private static final int MAX_HEADER_LENGTH = 256;
    private static final URI ROOT = URI.create("/");

    private record Question(String httpMethod, List<String> contentType, List<String> accept) {}

    /** A method, and the way to the media type of its replies. */
    final class Choice {
        private record Typed(Class<?> entityClass, Type entityType, MediaType mediaType) {}

        private final Question question;
        private final LinkedMethod method;
        private final Stage<ContainerResponse> typing;
        private volatile @Nullable Typed last;

        private Choice(Question question, LinkedMethod method, Stage<ContainerResponse> typing) {
            this.question = question;
            this.method = method;
            this.typing = typing;
        }

        LinkedMethod method() {
            return method;
        }

        void giveMediaType(ContainerResponse response) {
            String shownAs = response.getRequestContext().getMethod();
            if (!shownAs.equals(question.httpMethod)) {
                // The second reply to a HEAD, whose first has failed, is no longer taken for that to a GET.
                Stages.process(response, ask(question, shownAs).typing);
                return;
            }
            if (!response.hasEntity() || response.getHeaders().containsKey(HttpHeaders.CONTENT_TYPE)) {
                Stages.process(response, typing);
                return;
            }
            Typed known = last;
            if (known != null
                    && known.entityClass == response.getEntityClass()
                    && known.entityType.equals(response.getEntityType())) {
                response.setMediaType(known.mediaType);
            } else {
                Stages.process(response, typing);
                if (EntityWriting.isSettled(runtime.workers, response.getEntityClass())) {
                    last = new Typed(response.getEntityClass(), response.getEntityType(), response.getMediaType());
                }
            }
        }
    }

    private final Object router;
    private final JerseyRuntime runtime;
    private final boolean hasHead;
    /** By the chain of routers with which Jersey answers. */
    private final Map<List<Object>, LinkedMethod> methods = new HashMap<>();

    private final Map<Question, Choice> answers = new ConcurrentHashMap<>();

    MethodSelector(Object router, JerseyRuntime runtime, Pins pins, String template) {
        this.router = router;
        this.runtime = runtime;
        Map<?, ?> acceptors = Internals.field(router, "consumesProducesAcceptors", Map.class);
        this.hasHead = acceptors.containsKey(HttpMethod.HEAD);
        acceptors.values().stream()
                .<Object>flatMap(forMethod -> ((List<?>) forMethod).stream())
                .map(acceptor -> Internals.field(acceptor, "methodRouting"))
                .distinct()
                .forEach(routing -> {
                    List<Object> chain = Internals.elements(routing, "routers", Object.class);
                    ResourceMethod model = Internals.field(routing, "method", ResourceMethod.class);
                    methods.put(chain, new LinkedMethod(model, chain, runtime, pins, template));
                });
    }

    /** Jersey then shows the request as a GET until its reply is made. */
    boolean getStandsIn(String httpMethod) {
        return !hasHead && httpMethod.equals(HttpMethod.HEAD);
    }

    /** Throws as Jersey does if no method takes the request. */
    Choice select(String httpMethod, List<String> contentType, List<String> accept) {
        String effective = getStandsIn(httpMethod) ? HttpMethod.GET : httpMethod;
        Choice choice = answers.get(new Question(effective, contentType, accept));
        if (choice == null) {
            Question question = new Question(effective, List.copyOf(contentType), List.copyOf(accept));
            choice = ask(question, effective);
            if (answers.size() >= MAX_REMEMBERED) {
                answers.clear();
            }
            if (contentType.toString().length() + accept.toString().length() <= MAX_HEADER_LENGTH) {
                answers.put(question, choice);
            }
        }
        return choice;
    }

    private Choice ask(Question question, String shownAs) {
        ContainerRequest request = new ContainerRequest(
                ROOT, ROOT, question.httpMethod, null, new MapPropertiesDelegate(), runtime.configuration);
        question.contentType.forEach(value -> request.header(HttpHeaders.CONTENT_TYPE, value));
        question.accept.forEach(value -> request.header(HttpHeaders.ACCEPT, value));
        RequestProcessingContext context = new RequestProcessingContext(
                runtime.injections,
                request,
                (UriRoutingContext) request.getUriInfo(),
                EmptyRequestEventBuilder.INSTANCE,
                null);
        List<?> chain = (List<?>) Internals.call(SELECT, router, context);
        request.setMethodWithoutException(shownAs);
        return new Choice(question, requireNonNull(methods.get(chain)), context.createRespondingRoot());
    }

    @Override
    public void collect(List<Destination> into) {
        methods.values().forEach(method -> into.add(method.destination));
    }
}
