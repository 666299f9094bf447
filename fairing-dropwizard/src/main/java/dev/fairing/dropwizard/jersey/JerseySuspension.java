package dev.fairing.dropwizard.jersey;

import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Suspension;
import jakarta.ws.rs.core.Response;
import org.glassfish.jersey.internal.util.Producer;
import org.glassfish.jersey.server.AsyncContext;
import org.glassfish.jersey.server.internal.process.MappableException;

/** A suspended request, under the interface by which Jersey's value providers hand it out. */
final class JerseySuspension extends Suspension implements AsyncContext {
    JerseySuspension(Call call) {
        super(call);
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
        throw new UnsupportedOperationException("Put @OnJersey on a method that uses Jersey's managed executor");
    }
}
