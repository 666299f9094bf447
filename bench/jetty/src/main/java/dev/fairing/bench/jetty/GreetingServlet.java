package dev.fairing.bench.jetty;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.fairing.bench.resources.Setup;
import dev.fairing.examples.greeting.HelloWorldResource;
import dev.fairing.examples.greeting.Saying;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;

/** The greeting as a servlet that streams its JSON. */
public final class GreetingServlet extends HttpServlet {
    /** A flush would commit the reply before its length is known. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .build();

    private final transient HelloWorldResource greeting = Setup.greeting();

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("application/json");
        stream(greeting.sayHello(Optional.ofNullable(request.getParameter("name"))), response.getOutputStream());
    }

    public static void stream(Saying saying, OutputStream out) throws IOException {
        try (JsonGenerator json = JSON.createGenerator(out)) {
            write(saying, json);
        }
    }

    public static void write(Saying saying, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeNumberField("id", saying.id());
        json.writeStringField("content", saying.content());
        json.writeEndObject();
    }
}
