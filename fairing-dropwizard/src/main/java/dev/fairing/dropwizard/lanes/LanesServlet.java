package dev.fairing.dropwizard.lanes;

import com.fasterxml.jackson.databind.ObjectMapper;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;

/** The admin page that gives the {@link LaneTable} as JSON. */
public final class LanesServlet extends HttpServlet {
    private final transient Service service;

    public LanesServlet(Service service) {
        this.service = service;
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType(MediaType.APPLICATION_JSON);
        response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        // Not the application's mapper, whose naming strategy would change the fields.
        new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .writeValue(response.getOutputStream(), LaneTable.of(service));
    }
}
