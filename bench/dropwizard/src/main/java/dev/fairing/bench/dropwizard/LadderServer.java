package dev.fairing.bench.dropwizard;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.fairing.bench.jetty.GreetingServlet;
import dev.fairing.bench.resources.Setup;
import dev.fairing.examples.greeting.HelloWorldResource;
import dev.fairing.examples.greeting.Saying;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;
import jakarta.validation.constraints.Size;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.util.Optional;

/** Dropwizard as a user tunes it by hand, up to the step of {@code -Dbench.step}. Each has the larger log queue. */
public final class LadderServer extends DropwizardServer {
    public static void main(String[] args) throws Exception {
        new LadderServer().serve("ladder.yml");
    }

    @Path("/hello-world")
    public static final class StreamingGreeting {
        private final HelloWorldResource greeting = Setup.greeting();

        @GET
        @Produces(MediaType.APPLICATION_JSON)
        public StreamingOutput sayHello(@QueryParam("name") Optional<@Size(max = 5) String> name) {
            Saying saying = greeting.sayHello(name);
            return out -> GreetingServlet.stream(saying, out);
        }
    }

    private static final class SayingSerializer extends JsonSerializer<Saying> {
        @Override
        public void serialize(Saying saying, JsonGenerator json, SerializerProvider provider) throws IOException {
            GreetingServlet.write(saying, json);
        }
    }

    @Override
    public void run(Configuration configuration, Environment environment) {
        String step = System.getProperty("bench.step");
        switch (step) {
            case "queue" -> environment.jersey().register(Setup.greeting());
            case "serializer" -> {
                environment
                        .getObjectMapper()
                        .registerModule(new SimpleModule().addSerializer(Saying.class, new SayingSerializer()));
                environment.jersey().register(Setup.greeting());
            }
            case "streaming" -> environment.jersey().register(new StreamingGreeting());
            case "servlet" ->
                environment
                        .servlets()
                        .addServlet("greeting", new GreetingServlet())
                        .addMapping("/hello-world");
            default -> throw new IllegalArgumentException("There is no step " + step);
        }
    }
}
