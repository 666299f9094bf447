package dev.fairing.dropwizard.wide;

import jakarta.annotation.Priority;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.glassfish.jersey.server.ContainerResponse;
import org.glassfish.jersey.server.model.ResourceMethod;
import org.glassfish.jersey.server.monitoring.ApplicationEvent;
import org.glassfish.jersey.server.monitoring.ApplicationEventListener;
import org.glassfish.jersey.server.monitoring.RequestEvent;
import org.glassfish.jersey.server.monitoring.RequestEventListener;
import org.jspecify.annotations.Nullable;

/** Writes down every event of a request that has an X-Probe header, with all that a listener can see in it. */
@Priority(1)
public final class Journal implements ApplicationEventListener {
    private final Map<String, List<String>> entries = new ConcurrentHashMap<>();

    public List<String> of(String probe) {
        return entries.getOrDefault(probe, List.of());
    }

    void note(@Nullable String probe, String entry) {
        if (probe != null) {
            entries.computeIfAbsent(probe, unused -> new CopyOnWriteArrayList<>())
                    .add(entry);
        }
    }

    @Override
    public void onEvent(ApplicationEvent event) {}

    @Override
    public RequestEventListener onRequest(RequestEvent start) {
        String probe = start.getContainerRequest().getHeaderString("X-Probe");
        note(probe, "START");
        return event -> note(probe, describe(event));
    }

    private static String describe(RequestEvent event) {
        ResourceMethod method = event.getUriInfo().getMatchedResourceMethod();
        ContainerResponse response = event.getContainerResponse();
        Throwable failure = event.getException();
        return Stream.of(
                        event.getType(),
                        event.getContainerRequest().getMethod(),
                        method == null
                                ? null
                                : method.getInvocable().getHandlingMethod().getName(),
                        event.getUriInfo().getMatchedTemplates(),
                        event.getUriInfo().getMatchedURIs(),
                        event.getUriInfo().getMatchedResources().stream()
                                .map(Journal::nameOf)
                                .toList(),
                        response == null ? null : response.getStatus(),
                        nameOf(failure),
                        failure == null ? null : nameOf(failure.getCause()),
                        event.getExceptionCause(),
                        nameOf(event.getExceptionMapper()),
                        event.isSuccess(),
                        event.isResponseWritten(),
                        event.isResponseSuccessfullyMapped())
                .map(String::valueOf)
                .collect(Collectors.joining(" "));
    }

    private static @Nullable String nameOf(@Nullable Object instance) {
        return instance == null ? null : instance.getClass().getName();
    }
}
