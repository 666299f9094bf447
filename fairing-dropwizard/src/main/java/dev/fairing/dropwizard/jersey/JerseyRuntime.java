package dev.fairing.dropwizard.jersey;

import dev.fairing.cache.routes.CachedRoutes;
import jakarta.inject.Provider;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.glassfish.jersey.CommonProperties;
import org.glassfish.jersey.internal.inject.InjectionManager;
import org.glassfish.jersey.message.MessageBodyWorkers;
import org.glassfish.jersey.message.internal.CommittingOutputStream;
import org.glassfish.jersey.process.internal.AbstractChainableStage;
import org.glassfish.jersey.process.internal.RequestScope;
import org.glassfish.jersey.server.ApplicationHandler;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.server.ServerProperties;
import org.glassfish.jersey.server.TracingConfig;
import org.glassfish.jersey.server.internal.ProcessingProviders;
import org.glassfish.jersey.server.monitoring.ApplicationEventListener;
import org.glassfish.jersey.servlet.internal.ServletContainerProviderFactory;
import org.glassfish.jersey.servlet.internal.spi.ExtendedServletContainerProvider;
import org.glassfish.jersey.spi.ExceptionMappers;

/** The parts of a started Jersey application that its requests share. */
final class JerseyRuntime {
    private static final String REMOVE_LIBRARY = "Remove the library that brings it, if the service can do without.";

    final ResourceConfig configuration;
    final InjectionManager injections;
    final ProcessingProviders providers;
    final MessageBodyWorkers workers;
    final ExceptionMappers mappers;

    /** What Jersey shows its listeners and response filters once it has thrown a failure to the container. */
    final ExceptionMapper<Throwable> lastMapper;

    final ApplicationEventListener listener;
    final Object rootRouter;
    final RequestScopes scopes;
    /** Whether an error without an entity gets the container's error page. */
    final boolean errorPages;

    final int heldBytes;
    final boolean traced;
    final CachedRoutes cache;

    /** From then on, whatever is linked is a sub-resource. */
    volatile boolean rootsAreLinked;

    final ReplyHeads heads;
    /** For replies to requests without a route. */
    final EntityWriting writing;

    private final Object runtime;
    private final Provider<?> managedExecutor;

    JerseyRuntime(ApplicationHandler handler, boolean traced, CachedRoutes cache) {
        this.traced = traced;
        this.cache = cache;
        runtime = Internals.field(handler, "runtime");
        managedExecutor = (Provider<?>) Internals.field(runtime, "managedAsyncExecutor");
        configuration = handler.getConfiguration();
        injections = handler.getInjectionManager();
        providers = Internals.field(runtime, "processingProviders", ProcessingProviders.class);
        workers = Internals.field(handler, "msgBodyWorkers", MessageBodyWorkers.class);
        mappers = Internals.field(runtime, "exceptionMappers", ExceptionMappers.class);
        @SuppressWarnings("unchecked")
        ExceptionMapper<Throwable> jerseys =
                (ExceptionMapper<Throwable>) Internals.field(runtime, "DEFAULT_EXCEPTION_MAPPER");
        lastMapper = jerseys;
        listener = Internals.field(runtime, "applicationEventListener", ApplicationEventListener.class);
        AbstractChainableStage<?> preMatching = Internals.field(
                Internals.field(runtime, "requestProcessingRoot"), "nextStage", AbstractChainableStage.class);
        rootRouter = Internals.field(Internals.field(preMatching.getDefaultNext(), "routingRoot"), "rootRouter");
        scopes = new RequestScopes(Internals.field(runtime, "requestScope", RequestScope.class), injections);
        errorPages = !isOn("configSetStatusOverSendError");
        heldBytes = Objects.requireNonNullElse(
                CommonProperties.getValue(
                        configuration.getProperties(),
                        RuntimeType.SERVER,
                        CommonProperties.OUTBOUND_CONTENT_LENGTH_BUFFER,
                        Integer.class),
                CommittingOutputStream.DEFAULT_BUFFER_SIZE);
        heads = new ReplyHeads(configuration);
        writing = new EntityWriting(workers, providers.getSortedGlobalWriterInterceptors());
    }

    /** The one for {@code @ManagedAsync}, which Jersey makes when it is first asked for. */
    Executor managedExecutor() {
        return (Executor) managedExecutor.get();
    }

    /** What makes Jersey treat every request in a way that the engine does not. */
    List<Obstacle> obstacles() {
        List<Obstacle> found = new ArrayList<>();
        if (Internals.field(runtime, "tracingConfig") != TracingConfig.OFF) {
            found.add(new Obstacle("Jersey's tracing is on", "Set " + ServerProperties.TRACING + " to OFF."));
        }
        if (isOn("processResponseErrors")) {
            found.add(propertyIsSet(ServerProperties.PROCESSING_RESPONSE_ERRORS_ENABLED));
        }
        if (isOn("disableLocationHeaderRelativeUriResolution") || isOn("rfc7231LocationHeaderRelativeUriResolution")) {
            found.add(new Obstacle(
                    "Jersey is set to resolve Location headers in another way",
                    "Remove Jersey's properties for relative Location headers."));
        }
        if (configuration.getProperty(ServerProperties.UNWRAP_COMPLETION_STAGE_IN_WRITER_ENABLE) != null) {
            found.add(propertyIsSet(ServerProperties.UNWRAP_COMPLETION_STAGE_IN_WRITER_ENABLE));
        }
        String outerScope =
                Internals.field(runtime, "externalRequestScope").getClass().getName();
        if (!outerScope.startsWith("org.glassfish.jersey.server.ExternalRequestScopeConfigurator")) {
            found.add(new Obstacle(outerScope + " keeps a request scope of its own", REMOVE_LIBRARY));
        }
        Arrays.stream(ServletContainerProviderFactory.getAllServletContainerProviders())
                .filter(ExtendedServletContainerProvider.class::isInstance)
                .map(provider -> provider.getClass().getName() + " supplies the servlet objects")
                .forEach(reason -> found.add(new Obstacle(reason, REMOVE_LIBRARY)));
        return found;
    }

    private static Obstacle propertyIsSet(String name) {
        return new Obstacle(name + " is set", "Remove that property.");
    }

    private boolean isOn(String setting) {
        return Internals.field(runtime, setting, Boolean.class);
    }
}
