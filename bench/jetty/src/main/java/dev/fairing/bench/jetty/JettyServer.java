package dev.fairing.bench.jetty;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.bench.resources.Setup;
import dev.fairing.examples.greeting.HelloWorldResource;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;

/** A raw Jetty handler with everything off. It may block, unless {@code -Dbench.nonBlocking=true}. */
public final class JettyServer {
    private JettyServer() {}

    public static void main(String[] args) throws Exception {
        serve(new Greeting(
                Boolean.getBoolean("bench.nonBlocking") ? InvocationType.NON_BLOCKING : InvocationType.BLOCKING));
    }

    static void serve(Handler handler) throws Exception {
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        Server server = new Server();
        ServerConnector connector = new ServerConnector(server, new HttpConnectionFactory(http));
        connector.setHost(Setup.HOST);
        connector.setPort(Setup.port());
        server.addConnector(connector);
        server.setHandler(handler);
        JettyVitals.offerFor(server);
        server.start();
    }

    private static final class Greeting extends Handler.Abstract {
        private final ObjectMapper mapper = new ObjectMapper();
        private final HelloWorldResource greeting = Setup.greeting();

        Greeting(InvocationType type) {
            super(type);
        }

        @Override
        public boolean handle(Request request, Response response, Callback callback) throws JsonProcessingException {
            if (!request.getHttpURI().getPath().equals("/hello-world")) {
                return false;
            }
            String name = Request.extractQueryParameters(request).getValue("name");
            byte[] body = mapper.writeValueAsBytes(greeting.sayHello(Optional.ofNullable(name)));
            response.getHeaders().put(MimeTypes.Type.APPLICATION_JSON.getContentTypeField());
            response.write(true, ByteBuffer.wrap(body), callback);
            return true;
        }
    }
}
