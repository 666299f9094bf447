package dev.fairing.core.engine;

import dev.fairing.core.exchange.StoredBody;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.Closeable;
import java.io.IOException;

/** What an entity stream offers beyond bytes if it is the engine's own, with no filter's stream in between. */
public interface EngineOutput {
    /** An entity whose bytes are all in memory, so that an event loop may write it. */
    interface InMemory extends StreamingOutput {}

    /** Sends these as the whole entity. Returns false, with nothing done, if they must be written as usual. */
    boolean sendStored(StoredBody body) throws IOException;

    /** False on an event loop. */
    boolean mayBlock();

    /** Leaves the rest of the writing to a worker, which closes {@code rest} once the entity's writer has returned. */
    void finishOnWorker(Closeable rest);
}
