package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.YAML;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.testkit.RawClient;
import io.dropwizard.core.setup.Environment;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.jetty.ee10.websocket.server.config.JettyWebSocketServletContainerInitializer;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is not Jakarta REST works on both connector types. */
class OtherServletsTest extends ServiceTest {
    public static class Echo implements Session.Listener.AutoDemanding {
        private Session session;

        @Override
        public void onWebSocketOpen(Session opened) {
            session = opened;
        }

        @Override
        public void onWebSocketText(String text) {
            session.sendText(text, Callback.NOOP);
        }
    }

    /** Counts the bytes of a body with the servlet API's callbacks. */
    static class Counting extends HttpServlet {
        @Override
        protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
            AsyncContext async = request.startAsync();
            ServletInputStream in = request.getInputStream();
            in.setReadListener(new ReadListener() {
                private long count;

                @Override
                public void onDataAvailable() throws IOException {
                    byte[] buffer = new byte[4096];
                    while (in.isReady() && !in.isFinished()) {
                        count += Math.max(0, in.read(buffer));
                    }
                }

                @Override
                public void onAllDataRead() throws IOException {
                    response.getWriter().print(count);
                    async.complete();
                }

                @Override
                public void onError(Throwable failure) {
                    async.complete();
                }
            });
        }

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response)
                throws IOException, ServletException {
            request.getRequestDispatcher("/text").forward(request, response);
        }
    }

    private static void setUp(Environment environment) {
        environment.servlets().addServlet("counting", new Counting()).addMapping("/count");
        JettyWebSocketServletContainerInitializer.configure(environment.getApplicationContext(), (context, sockets) -> {
            sockets.setMaxTextMessageSize(10_000_000);
            sockets.addMapping("/socket", (request, response) -> new Echo());
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"BUNDLE", "CONNECTOR"})
    void aServletCanReadAsynchronouslyAndForward(Way way) {
        RunningService service = start(way, YAML, OtherServletsTest::setUp);
        assertThat(RawClient.call(service.port(), "POST /count", "b".repeat(300_000))
                        .summary())
                .isEqualTo("200 300000");
        assertThat(service.get("/count?n=3").summary()).isEqualTo("200 xxx");
    }

    @ParameterizedTest
    @EnumSource(names = {"BUNDLE", "CONNECTOR"})
    void aWebSocketEchoesSmallAndLargeMessagesAndCloses(Way way) throws Exception {
        RunningService service = start(way, YAML, OtherServletsTest::setUp);
        BlockingQueue<String> received = new LinkedBlockingQueue<>();
        WebSocket socket = HttpClient.newHttpClient()
                .newWebSocketBuilder()
                .buildAsync(URI.create("ws://127.0.0.1:" + service.port() + "/socket"), new WebSocket.Listener() {
                    private final StringBuilder message = new StringBuilder();

                    @Override
                    public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
                        message.append(part);
                        if (last) {
                            received.add(message.toString());
                            message.setLength(0);
                        }
                        from.request(1);
                        return null;
                    }

                    @Override
                    public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
                        received.add("closed " + status);
                        return null;
                    }
                })
                .get();
        for (String text : List.of("hello", "w".repeat(5_000_000), "again")) {
            socket.sendText(text, true).get();
            assertThat(received.take().equals(text))
                    .as("the echo of %d characters", text.length())
                    .isTrue();
        }
        socket.sendClose(WebSocket.NORMAL_CLOSURE, "").get();
        assertThat(received.take()).isEqualTo("closed 1000");
        assertThat(service.logLines()).singleElement().asString().contains("\"GET /socket HTTP/1.1\" 101");
    }

    @Test
    void aRefusedUpgradeLeavesAConnectionThatStillServes() {
        try (RawClient client = new RawClient(start(Way.CONNECTOR, YAML).port())) {
            assertThat(client.send(RawClient.request("GET /text", null, "Upgrade: websocket", "Connection: Upgrade"))
                            .read()
                            .summary())
                    .isEqualTo("200 xx");
            assertThat(client.send(RawClient.request("PUT /text", "next"))
                            .read()
                            .summary())
                    .isEqualTo("200 next");
        }
    }
}
