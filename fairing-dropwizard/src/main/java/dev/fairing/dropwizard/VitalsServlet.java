package dev.fairing.dropwizard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.netty.vitals.Vitals;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** The page on the admin port that the load tool samples. */
final class VitalsServlet extends HttpServlet {
    private final transient Vitals vitals;

    VitalsServlet(Vitals vitals) {
        this.vitals = vitals;
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("application/json");
        response.setHeader("Cache-Control", "no-store");
        response.getOutputStream().write(vitals.page().getBytes(UTF_8));
    }
}
