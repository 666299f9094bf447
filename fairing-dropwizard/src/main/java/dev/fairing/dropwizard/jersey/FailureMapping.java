package dev.fairing.dropwizard.jersey;

import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.glassfish.jersey.message.internal.HeaderValueException;
import org.glassfish.jersey.server.internal.process.MappableException;
import org.glassfish.jersey.server.internal.process.RequestProcessingContext;
import org.glassfish.jersey.server.monitoring.RequestEvent;
import org.glassfish.jersey.spi.ExceptionMappers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which failures reach an exception mapper: those of the application's code, and web exceptions. */
final class FailureMapping {
    private static final Logger LOG = LoggerFactory.getLogger(FailureMapping.class);

    private FailureMapping() {}

    /** Returns null if nothing answers the failure. */
    static @Nullable Response map(Throwable thrown, ExceptionMappers mappers, RequestProcessingContext context) {
        boolean fromApplication = thrown instanceof MappableException;
        Throwable failure = fromApplication ? thrown.getCause() : thrown;
        while (failure != null) {
            Response response = fromApplication || failure instanceof WebApplicationException
                    ? answer(failure, mappers, context)
                    : null;
            if (response != null) {
                return response;
            }
            if (failure instanceof HeaderValueException header
                    && header.getContext() == HeaderValueException.Context.INBOUND) {
                return Response.status(Response.Status.BAD_REQUEST).build();
            }
            // A wrapper is opened only when no mapper takes it as it is.
            boolean wrapper = failure instanceof CompletionException || failure instanceof ExecutionException;
            failure = fromApplication && wrapper ? failure.getCause() : null;
        }
        return null;
    }

    private static @Nullable Response answer(
            Throwable failure, ExceptionMappers mappers, RequestProcessingContext context) {
        Response own = null;
        if (failure instanceof WebApplicationException web) {
            context.routingContext().setMappedThrowable(failure);
            own = web.getResponse();
        }
        ExceptionMapper<Throwable> mapper = own != null && own.hasEntity() ? null : mappers.findMapping(failure);
        if (mapper == null || Internals.is(mapper, "DefaultExceptionMapper")) {
            return own;
        }
        context.monitoringEventBuilder().setExceptionMapper(mapper);
        context.triggerEvent(RequestEvent.Type.EXCEPTION_MAPPER_FOUND);
        try {
            Response mapped = mapper.toResponse(failure);
            context.routingContext().setMappedThrowable(failure);
            return mapped == null ? Response.noContent().build() : mapped;
        } catch (Throwable second) {
            LOG.error("{} failed on this exception", mapper.getClass().getName(), failure);
            LOG.error("It failed with", second);
            return Response.serverError().build();
        }
    }
}
