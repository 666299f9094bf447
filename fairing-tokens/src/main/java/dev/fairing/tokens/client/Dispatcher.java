package dev.fairing.tokens.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.shaded.io.netty.handler.ssl.SslContext;
import dev.fairing.tokens.Outcome;
import dev.fairing.tokens.calls.Call;
import dev.fairing.tokens.calls.Calls;
import dev.fairing.tokens.stock.Answer;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Gives a client's requests to one server at a time. It moves to the next server when that fails, and retries. Only the event loop touches it. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Dispatcher implements Calls.Worker, ClientConnection.Listener {
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 500;

    private final EventLoop loop;
    private final List<InetSocketAddress> servers;
    private final ClientConnection.Options options;
    private final Queue<Call> waiting = new ArrayDeque<>();
    private @Nullable ClientConnection connection;
    private boolean pumping;
    private int nextServer;
    private int failures;
    private String lastFault = "No server has answered in time";

    /** The secret is empty if there is none. */
    public Dispatcher(
            EventLoop loop,
            List<InetSocketAddress> servers,
            String secret,
            @Nullable SslContext tls,
            Duration timeout) {
        this.loop = loop;
        this.servers = servers;
        nextServer = ThreadLocalRandom.current().nextInt(servers.size());
        // A third of the timeout leaves time for another server.
        Duration silence = Duration.ofMillis(Math.max(1000, Math.min(5000, timeout.toMillis() / 3)));
        options = new ClientConnection.Options(secret, tls, silence);
    }

    @Override
    public void start(Call call) {
        waiting.add(call);
        pumpIn(0);
    }

    @Override
    public void expire(Call call) {
        call.finish(
                call.refusal != null
                        ? call.refusal
                        : Answer.failed(
                                call.request,
                                Outcome.OUTCOME_UNKNOWN,
                                call.sent ? lastFault : lastFault + ". It was never sent"));
    }

    private void pumpIn(long millis) {
        if (!pumping) {
            pumping = true;
            if (millis == 0) {
                loop.execute(this::pump);
            } else {
                loop.schedule(this::pump, millis, MILLISECONDS);
            }
        }
    }

    private void pump() {
        pumping = false;
        while (!waiting.isEmpty() && waiting.element().done) {
            waiting.remove();
        }
        if (connection != null) {
            connection.sendFrom(waiting);
        } else if (!waiting.isEmpty()) {
            connection = new ClientConnection(loop, servers.get(nextServer), options, this);
            nextServer = (nextServer + 1) % servers.size();
        }
    }

    @Override
    public void ready() {
        pumpIn(0);
    }

    @Override
    public void answered(Call call, Answer result) {
        failures = 0;
        if (result.outcome() == Outcome.OVERLOADED || result.outcome() == Outcome.OUTCOME_UNKNOWN) {
            call.uncertain |= result.outcome() == Outcome.OUTCOME_UNKNOWN;
            call.refusal = result;
            lastFault = result.message();
            loop.schedule(() -> start(call), pause(call.attempts++), MILLISECONDS);
        } else {
            call.finish(result);
        }
    }

    @Override
    public void lost(Collection<Call> unanswered, String why) {
        connection = null;
        lastFault = why;
        unanswered.forEach(call -> call.uncertain = true);
        waiting.addAll(unanswered);
        // Each server is tried once before any pause.
        failures++;
        pumpIn(failures < servers.size() ? 0 : pause(failures - servers.size()));
    }

    private static long pause(int earlier) {
        long most = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(earlier, 10));
        return ThreadLocalRandom.current().nextLong(most / 2, most);
    }
}
