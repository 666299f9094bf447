package dev.fairing.standalone.providers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.fairing.standalone.ServerTest;
import dev.fairing.standalone.binding.ParametersTest;
import dev.fairing.testkit.RawReply;
import jakarta.annotation.Priority;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.NameBinding;
import jakarta.ws.rs.NotAuthorizedException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.RedirectionException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.MessageBodyWriter;
import jakarta.ws.rs.ext.ReaderInterceptor;
import jakarta.ws.rs.ext.ReaderInterceptorContext;
import jakarta.ws.rs.ext.WriterInterceptor;
import jakarta.ws.rs.ext.WriterInterceptorContext;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Type;
import java.net.URI;
import java.security.Principal;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

public class ProvidersTest extends ServerTest {
    @NameBinding
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Guarded {}

    @Path("/")
    public static class Resource {
        @Context
        SecurityContext security;

        @GET
        @Path("open")
        public String open(@HeaderParam("Trace") String trace) {
            return "open " + trace;
        }

        @GET
        @Path("guarded")
        @Guarded
        public String guarded() {
            return security.getUserPrincipal().getName();
        }

        @POST
        @Path("echo")
        public String echo(String body) {
            return body;
        }

        @DELETE
        @Path("echo")
        public String delete() {
            return "deleted";
        }

        @GET
        @Path("point")
        @Produces("text/csv")
        public ParametersTest.Point point() {
            return new ParametersTest.Point(1, 2);
        }

        @GET
        @Path("throw/{what}")
        public String fail(@PathParam("what") String what) throws Exception {
            throw switch (what) {
                case "file" -> new FileNotFoundException("secret");
                case "io" -> new IOException("secret");
                case "entity" ->
                    new WebApplicationException(
                            Response.status(409).entity("own").build());
                case "redirect" -> new RedirectionException(303, URI.create("/open"));
                case "auth" -> new NotAuthorizedException("Bearer");
                default -> new IllegalStateException("secret");
            };
        }
    }

    public static class Trace implements ContainerRequestFilter, ContainerResponseFilter {
        private final String name;

        Trace(String name) {
            this.name = name;
        }

        @Override
        public void filter(ContainerRequestContext request) {
            request.getHeaders().putSingle("Trace", Objects.toString(request.getHeaderString("Trace"), "") + name);
        }

        @Override
        public void filter(ContainerRequestContext request, ContainerResponseContext response) {
            response.getHeaders().add("Trace", name);
        }
    }

    @Priority(1)
    public static class Early extends Trace {
        Early() {
            super("early");
        }
    }

    @Test
    void filtersRunByPriorityInAndBackwardsOutWhereverTheyWereRegistered() {
        Feature feature = context -> context.register(new Trace("feature"), 2) != null;
        DynamicFeature dynamic = (method, context) -> {
            if (method.getResourceMethod().getName().equals("open")) {
                context.register(new Trace("dynamic"), 3);
            }
        };
        serve(Resource.class, new Trace("user"), new Early(), feature, dynamic);
        RawReply reply = call("GET /open", null);
        assertThat(reply.text()).isEqualTo("open earlyfeaturedynamicuser");
        assertThat(reply.header("Trace")).isEqualTo("user,dynamic,feature,early");
        assertThat(call("GET /nowhere", null).header("Trace")).isEqualTo("user,feature,early");
    }

    @Guarded
    public static class Login implements ContainerRequestFilter {
        @Context
        ResourceInfo target;

        @Override
        public void filter(ContainerRequestContext request) {
            String user = request.getHeaderString("User");
            if (user == null) {
                request.abortWith(Response.status(401)
                        .entity("log in for " + target.getResourceMethod().getName())
                        .build());
                return;
            }
            request.setSecurityContext(new SecurityContext() {
                @Override
                public Principal getUserPrincipal() {
                    return () -> user;
                }

                @Override
                public boolean isUserInRole(String role) {
                    return false;
                }

                @Override
                public boolean isSecure() {
                    return false;
                }

                @Override
                public String getAuthenticationScheme() {
                    return BASIC_AUTH;
                }
            });
        }
    }

    @Test
    void aNameBoundFilterGuardsOnlyItsMethods() {
        serve(Resource.class, Login.class);
        assertThat(get("/open")).startsWith("200 ");
        assertThat(get("/guarded")).isEqualTo("401 log in for guarded");
        assertThat(call("HEAD /guarded", null).status()).isEqualTo(401);
        assertThat(get("/guarded", "User: ada")).isEqualTo("200 ada");
    }

    @PreMatching
    public static class Rewrite implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            if (request.getUriInfo().getPath().equals("old")) {
                request.setRequestUri(URI.create("echo"));
                request.setMethod("DELETE");
            }
        }
    }

    @Test
    void aPreMatchingFilterChangesWhatIsMatched() {
        serve(Resource.class, Rewrite.class);
        assertThat(get("/old")).isEqualTo("200 deleted");
        assertThat(get("/%zz")).startsWith("400 ");
    }

    public static class Gzip implements ReaderInterceptor, WriterInterceptor {
        @Override
        public Object aroundReadFrom(ReaderInterceptorContext context) throws IOException {
            context.setInputStream(new GZIPInputStream(context.getInputStream()));
            return context.proceed();
        }

        @Override
        public void aroundWriteTo(WriterInterceptorContext context) throws IOException {
            context.getHeaders().putSingle("Content-Encoding", "gzip");
            context.setOutputStream(new GZIPOutputStream(context.getOutputStream()));
            context.proceed();
        }
    }

    @Test
    void interceptorsWrapBothStreamsAndTheLimitCountsWhatTheyInflate() throws IOException {
        builder.maxBufferedBody(1000);
        serve(Resource.class, Gzip.class);
        RawReply reply = call("POST /echo", gzip("hello"));
        assertThat(new GZIPInputStream(new ByteArrayInputStream(reply.bytes()))).hasContent("hello");
        assertThat(call("POST /echo", gzip("x".repeat(100_000))).status()).isEqualTo(413);
    }

    private static String gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toString(ISO_8859_1);
    }

    @Produces("text/csv")
    public static class Csv implements MessageBodyWriter<ParametersTest.Point> {
        final AtomicInteger asked = new AtomicInteger();

        @Override
        public boolean isWriteable(Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
            return asked.incrementAndGet() > 0;
        }

        @Override
        public void writeTo(
                ParametersTest.Point point,
                Class<?> type,
                Type generic,
                Annotation[] annotations,
                MediaType media,
                MultivaluedMap<String, Object> headers,
                OutputStream out)
                throws IOException {
            headers.add("Rows", 1);
            out.write((point.x() + "," + point.y()).getBytes(UTF_8));
        }
    }

    @Test
    void aWriterIsAskedOnceForEachReplyAndMayAddHeaders() {
        Csv csv = new Csv();
        serve(Resource.class, csv);
        assertThat(List.of(get("/point"), get("/point"))).containsOnly("200 1,2");
        assertThat(call("GET /point", null).header("Rows")).isEqualTo("1");
        assertThat(csv.asked).hasValue(3);
    }

    public static class IoMapper implements ExceptionMapper<IOException> {
        @Override
        public Response toResponse(IOException e) {
            return Response.status(502).entity("io").build();
        }
    }

    public static class AnyMapper implements ExceptionMapper<Throwable> {
        @Override
        public Response toResponse(Throwable e) {
            return Response.status(599).entity("any").build();
        }
    }

    @Test
    void theMapperOfTheNearestSuperclassWinsUnlessTheExceptionHasAnEntity() {
        serve(Resource.class, AnyMapper.class, IoMapper.class);
        assertThat(List.of(get("/throw/file"), get("/throw/other"), get("/throw/entity"), get("/nowhere")))
                .containsExactly("502 io", "599 any", "409 own", "599 any");
    }

    @Test
    void aWebExceptionKeepsItsHeaders() {
        serve(Resource.class);
        assertThat(call("GET /throw/redirect", null).header("Location")).isEqualTo("http://test/open");
        RawReply unauthorized = call("GET /throw/auth", null);
        assertThat(unauthorized.header("WWW-Authenticate") + unauthorized.text())
                .isEqualTo("Bearer{\"code\":401,\"message\":\"HTTP 401 Unauthorized\"}");
    }

    @Test
    void anUnexpectedFailureGivesTheClientOnlyTheIdUnderWhichItIsLogged() {
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.fairing.standalone.DefaultMappers"))
                .addAppender(log);
        serve(Resource.class);
        Matcher reply = Pattern.compile(
                        "500 \\{\"code\":500,\"message\":\"There was an error processing your request. It has been logged \\(ID (\\w{16})\\).\"}")
                .matcher(get("/throw/io"));
        assertThat(reply.matches()).isTrue();
        assertThat(log.list)
                .anyMatch(event -> event.getFormattedMessage().contains(reply.group(1))
                        && event.getThrowableProxy().getMessage().equals("secret"));
    }

    @Test
    void aFilterThatFailsOnTheErrorTooEndsInAPlain500() {
        serve(Resource.class, (ContainerResponseFilter) (request, response) -> {
            throw new IllegalStateException("secret");
        });
        assertThat(get("/open")).startsWith("500 {\"code\":500").doesNotContain("secret");
    }
}
