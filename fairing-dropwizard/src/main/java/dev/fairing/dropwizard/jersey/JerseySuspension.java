package dev.fairing.dropwizard.jersey;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Suspension;
import jakarta.ws.rs.core.Response;
import org.glassfish.jersey.internal.util.Producer;
import org.glassfish.jersey.server.AsyncContext;
import org.glassfish.jersey.server.internal.process.MappableException;

/** A suspended request, under the interface by which Jersey's value providers hand it out. */
final class JerseySuspension extends Suspension implements AsyncContext {
    private final JerseySession session;

    JerseySuspension(Call call, JerseySession session) {
        super(call);
        this.session = session;
    }

    void writeFailed() {
        tellConnectionCallbacks();
    }

    @Override
    protected Throwable forMapping(Throwable failure) {
        return new MappableException(failure);
    }

    @Override
    public boolean suspend() {
        return isSuspended();
    }

    @Override
    public void invokeManaged(Producer<Response> producer) {
        session.runtime
                .managedExecutor()
                .execute(() -> session.runInScope(() -> {
                    try {
                        Response response = producer.call();
                        if (response != null) {
                            resume(response);
                        }
                    } catch (Throwable failure) {
                        resume(
                                failure instanceof MappableException wrapper
                                        ? requireNonNull(wrapper.getCause())
                                        : failure);
                    }
                }));
    }
}
