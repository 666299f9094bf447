package dev.fairing.bench.jetty;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.jakarta.rs.json.JacksonJsonProvider;
import dev.fairing.examples.greeting.Greeting;
import jakarta.ws.rs.core.Application;
import java.util.Set;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;

/** Jetty's servlet layer with one servlet: {@link GreetingServlet}, or the framework's that {@code -Dbench.servlet} names. */
public final class ServletServer {
    private ServletServer() {}

    /** What every framework serves. */
    public static final class Greetings extends Application {
        /** A flush would cost the reply its length, and so an HTTP/1.0 client its connection. */
        private final Set<Object> singletons = Set.of(
                new Greeting(),
                new JacksonJsonProvider(JsonMapper.builder()
                        .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                        .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
                        .build()));

        @Override
        @SuppressWarnings("deprecation")
        public Set<Object> getSingletons() {
            return singletons;
        }
    }

    public static void main(String[] args) throws Exception {
        ServletContextHandler context = new ServletContextHandler();
        ServletHolder servlet =
                context.addServlet(System.getProperty("bench.servlet", GreetingServlet.class.getName()), "/*");
        servlet.setInitParameter("jakarta.ws.rs.Application", Greetings.class.getName());
        servlet.setInitOrder(1);
        JettyServer.serve(context);
    }
}
