package dev.fairing.dropwizard.wide;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dropwizard.jersey.setup.JerseyEnvironment;
import jakarta.annotation.Priority;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.ForbiddenException;
import jakarta.ws.rs.NameBinding;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.MessageBodyWriter;
import jakarta.ws.rs.ext.ReaderInterceptor;
import jakarta.ws.rs.ext.ReaderInterceptorContext;
import jakarta.ws.rs.ext.WriterInterceptor;
import jakarta.ws.rs.ext.WriterInterceptorContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.glassfish.jersey.server.ContainerRequest;
import org.glassfish.jersey.server.ContainerResponse;

/** The application's own providers. */
public final class Extensions {
    private Extensions() {}

    @NameBinding
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Shouted {}

    public record Word(String text) {
        public static Word valueOf(String text) {
            return new Word(text);
        }
    }

    static void install(JerseyEnvironment jersey) {
        Stream.of(
                        Rewriter.class,
                        First.class,
                        Second.class,
                        Shouter.class,
                        Words.class,
                        Naming.class,
                        Failures.Teapots.class)
                .forEach(jersey::register);
    }

    @PreMatching
    public static class Rewriter implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            if (request.getHeaderString("X-Method") != null) {
                request.setMethod(request.getHeaderString("X-Method"));
            }
            if (request.getHeaderString("X-Rewrite") != null) {
                request.setRequestUri(request.getUriInfo().getBaseUri().resolve(request.getHeaderString("X-Rewrite")));
            }
            if (request.getHeaderString("X-Early") != null) {
                request.abortWith(Response.status(451).entity("early").build());
            }
        }
    }

    /** Notes its turn. It casts what it is given, as filters written for Jersey do. */
    abstract static class Turn implements ContainerRequestFilter, ContainerResponseFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            String name = getClass().getSimpleName();
            ((ContainerRequest) request)
                    .setProperty("turns", Objects.toString(request.getProperty("turns"), "") + name);
            if (name.equals(request.getHeaderString("X-Abort"))) {
                request.abortWith(Response.accepted(List.of(name)).build());
            } else if (name.equals(request.getHeaderString("X-Throw"))) {
                throw new ForbiddenException();
            }
        }

        @Override
        public void filter(ContainerRequestContext request, ContainerResponseContext response) {
            ContainerResponse own = (ContainerResponse) response;
            response.getHeaders()
                    .add(
                            "X-Turn",
                            String.join(
                                    " ",
                                    getClass().getSimpleName(),
                                    request.getMethod(),
                                    String.valueOf(request.getProperty("turns")),
                                    String.valueOf(response.getEntityType()),
                                    String.valueOf(response.getMediaType()),
                                    String.valueOf(response.getEntityAnnotations().length),
                                    String.valueOf(own.isMappedFromException())));
            String failing = request.getHeaderString("X-Throw");
            if ("always".equals(failing) || ("once".equals(failing) && !own.isMappedFromException())) {
                throw new Failures.Teapot();
            }
        }
    }

    @Priority(100)
    public static class First extends Turn {}

    @Priority(9000)
    public static class Second extends Turn {}

    @Shouted
    public static class Shouter implements ReaderInterceptor, WriterInterceptor {
        @Override
        public Object aroundReadFrom(ReaderInterceptorContext context) throws IOException {
            return new Word(((Word) context.proceed()).text + "!");
        }

        @Override
        public void aroundWriteTo(WriterInterceptorContext context) throws IOException {
            if (context.getEntity() instanceof Word word) {
                context.setEntity(new Word(word.text.toUpperCase(Locale.ROOT)));
            }
            context.proceed();
        }
    }

    @Produces("text/word")
    @Consumes("text/word")
    public static class Words implements MessageBodyReader<Word>, MessageBodyWriter<Word> {
        @Context
        UriInfo uri;

        @Override
        public boolean isReadable(Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
            return type == Word.class;
        }

        @Override
        public Word readFrom(
                Class<Word> type,
                Type generic,
                Annotation[] annotations,
                MediaType media,
                MultivaluedMap<String, String> headers,
                InputStream in)
                throws IOException {
            return new Word(new String(in.readAllBytes(), UTF_8));
        }

        @Override
        public boolean isWriteable(Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
            return type == Word.class && !uri.getQueryParameters().containsKey("tag");
        }

        @Override
        public void writeTo(
                Word word,
                Class<?> type,
                Type generic,
                Annotation[] annotations,
                MediaType media,
                MultivaluedMap<String, Object> headers,
                OutputStream out)
                throws IOException {
            headers.add("X-Written-For", uri.getPath());
            out.write(word.text.getBytes(UTF_8));
        }
    }

    public static class Naming implements DynamicFeature {
        @Override
        public void configure(ResourceInfo method, FeatureContext context) {
            String name = method.getResourceClass().getSimpleName() + "#"
                    + method.getResourceMethod().getName();
            context.register(new ContainerResponseFilter() {
                @Override
                public void filter(ContainerRequestContext request, ContainerResponseContext response) {
                    response.getHeaders().add("X-Method", name);
                }
            });
        }
    }
}
