package dev.fairing.standalone.application;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.fairing.standalone.ServerTest;
import jakarta.ws.rs.ConstrainedTo;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** What an {@link Application} may hold, and where it ends. */
class ApplicationTest extends ServerTest {
    @Path("/")
    public static class Resource {
        @GET
        @Path("uri")
        public String uri(@Context Application application) {
            UriInfo uri = ((Mixed) application).uri;
            return uri.getBaseUri().getRawPath() + " " + uri.getPath();
        }

        @GET
        @Path("accept")
        public String accept(@Context HttpHeaders headers) {
            return headers.getAcceptableMediaTypes().toString();
        }

        @GET
        @Path("hidden")
        String hidden() {
            return "hidden";
        }

        @Path("gone")
        public Response gone() {
            throw new WebApplicationException(410);
        }

        @POST
        @Path("typed")
        public String any() {
            return "any";
        }

        @POST
        @Path("typed")
        @Consumes("text/plain")
        public String text() {
            return "text";
        }
    }

    @ConstrainedTo(RuntimeType.CLIENT)
    public static class ForClients implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            request.abortWith(Response.serverError().build());
        }
    }

    public static class Stray {}

    public static class Mixed extends Application {
        @Context
        UriInfo uri;

        @Override
        public Set<Class<?>> getClasses() {
            return Set.of(Resource.class, ForClients.class, Stray.class);
        }
    }

    public static class Fallback implements ExceptionMapper<NotFoundException> {
        @Override
        public Response toResponse(NotFoundException failure) {
            return Response.ok("fallback").build();
        }
    }

    @Test
    void whatTheSpecificationSaysToIgnoreIsNamedInAWarningAndNotServed() {
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        Logger core = (Logger) LoggerFactory.getLogger("dev.fairing.standalone");
        core.addAppender(log);
        builder.application(new Mixed());
        serve();
        core.detachAppender(log);

        assertThat(log.list.toString())
                .contains(
                        "Stray is neither a root resource nor a provider",
                        "ForClients is constrained to the client",
                        "Resource#hidden is not public",
                        "Resource#gone returns a Response but has no HTTP method");
        assertThat(get("/hidden")).startsWith("404 ");
        assertThat(get("/gone")).startsWith("410 ");
    }

    @Test
    void anApplicationIsInjectedAndItsBasePathMatchesHoweverItIsEscaped() {
        builder.application(new Mixed()).rootPath("/a%21/b!");
        serve();

        assertThat(get("/a%21/b!/uri")).isEqualTo("200 /a%21/b!/ uri");
        assertThat(get("/a!/b%21/uri")).isEqualTo("200 /a!/b%21/ uri");
        assertThat(get("/a!%2Fb!/uri")).startsWith("404 ");
        assertThat(get("/a!")).startsWith("404 ");
    }

    @Test
    void mappersAnswerOnlyForPathsBelowTheBase() {
        builder.application(new Mixed()).rootPath("/api");
        serve(new Fallback());

        assertThat(get("/api/unknown")).isEqualTo("200 fallback");
        assertThat(get("/unknown")).isEqualTo("404 {\"code\":404,\"message\":\"HTTP 404 Not Found\"}");
    }

    @Test
    void acceptableTypesAreSortedAndKeepTheirWeights() {
        serve(new Resource());

        assertThat(get("/accept", "Accept: */*;q=0.5, text/plain")).isEqualTo("200 [text/plain, */*;q=0.5]");
    }

    @Test
    void withoutAContentTypeTheMethodThatNamesItsTypeMostExactlyWins() {
        serve(new Resource());

        assertThat(post("/typed", "")).isEqualTo("200 text");
        assertThat(post("/typed", "", JSON)).isEqualTo("200 any");
    }
}
