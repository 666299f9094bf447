package dev.fairing.dropwizard.wide;

import jakarta.annotation.PreDestroy;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import org.glassfish.jersey.server.CloseableService;

/** Resources that are given things by HK2. */
public final class Contexts {
    private Contexts() {}

    /** One for each request. */
    public static class Ticket {
        @Inject
        ContainerRequestContext request;

        @Inject
        Journal journal;

        @PreDestroy
        void destroy() {
            journal.note(request.getHeaderString("X-Probe"), "ticket destroyed");
        }
    }

    @Path("/shared")
    @Singleton
    public static class Shared {
        @Context
        UriInfo uri;

        @Context
        SecurityContext security;

        @Context
        ResourceInfo info;

        @Inject
        Provider<Ticket> ticket;

        @GET
        public String get(@Context Ticket own, @Context CloseableService closing) {
            closing.add(() -> own.journal.note(own.request.getHeaderString("X-Probe"), "closed"));
            return uri.getRequestUri() + " " + security.isSecure() + " " + security.getUserPrincipal() + " "
                    + info.getResourceMethod().getName() + " " + ticket.get().equals(own);
        }
    }

    @Path("/fresh/{id}")
    public static class PerRequest {
        @Context
        HttpHeaders headers;

        private final int id;
        private int calls;

        public PerRequest(@PathParam("id") int id) {
            this.id = id;
        }

        @GET
        public String get() {
            return id + " " + ++calls + " " + headers.getHeaderString("Tenant");
        }
    }

    @Path("/servlet")
    public static class Servlets {
        @GET
        public String request(@Context HttpServletRequest request) {
            return request.getRemoteAddr() + " " + request.getRequestURL() + " " + request.getProtocol();
        }

        @POST
        public void response(@Context HttpServletResponse response) throws IOException {
            response.setStatus(201);
            response.getWriter().print("written by hand");
            response.flushBuffer();
        }
    }

    @Path("/cors")
    public static class Cors {
        @GET
        public String get() {
            return "shared";
        }

        @POST
        public String form(@FormParam("a") String a) {
            return "form " + a;
        }
    }
}
