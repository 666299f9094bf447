package dev.fairing.standalone;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.core.reflection.Hierarchy;
import dev.fairing.standalone.request.RequestState;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.core.jackson.ModelResolver;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.core.util.Yaml;
import io.swagger.v3.jaxrs2.Reader;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves the OpenAPI document of the registered resources. Swagger's reader makes it, when it is first asked for. */
@Hidden
@Path("/openapi.{format: json|yaml}")
final class OpenApiDocument {
    private final Info info;
    private final boolean bearerLogin;
    private final @Nullable ObjectMapper mapper;
    private @Nullable OpenAPI document;

    /** @param mapper the application's own, whose names of properties the schemas must have */
    OpenApiDocument(String title, String version, boolean bearerLogin, @Nullable ObjectMapper mapper) {
        this.info = new Info().title(title).version(version);
        this.bearerLogin = bearerLogin;
        this.mapper = mapper;
    }

    @GET
    @Produces({"application/json", "application/yaml", "*/*"})
    public synchronized Response get(@PathParam("format") String format, @Context Configuration application)
            throws JsonProcessingException {
        if (document == null) {
            document = read(application, RequestState.current().settings().basePath());
        }
        ObjectMapper writer = format.equals("json") ? Json.mapper() : Yaml.mapper();
        return Response.ok(writer.writerWithDefaultPrettyPrinter().writeValueAsBytes(document), "application/" + format)
                .build();
    }

    private OpenAPI read(Configuration application, String basePath) {
        Set<Class<?>> classes = Stream.concat(
                        application.getClasses().stream(),
                        application.getInstances().stream().map(Object::getClass))
                .map(Hierarchy::written)
                .filter(type -> Hierarchy.find(type, Path.class) != null)
                .collect(Collectors.toSet());
        OpenAPI start = new OpenAPI().info(info).addServersItem(new Server().url(basePath.isEmpty() ? "/" : basePath));
        if (bearerLogin) {
            // The empty requirement says that a route may also be open to anyone.
            start.components(new Components()
                            .addSecuritySchemes(
                                    "bearer",
                                    new SecurityScheme()
                                            .type(SecurityScheme.Type.HTTP)
                                            .scheme("bearer")))
                    .addSecurityItem(new SecurityRequirement().addList("bearer"))
                    .addSecurityItem(new SecurityRequirement());
        }
        if (mapper == null) {
            return new Reader(start).read(classes);
        }
        // Swagger has one list of converters for the whole JVM.
        ModelConverter naming = new ModelResolver(mapper.copy());
        synchronized (OpenApiDocument.class) {
            ModelConverters.getInstance().addConverter(naming);
            try {
                return new Reader(start).read(classes);
            } finally {
                ModelConverters.getInstance().removeConverter(naming);
            }
        }
    }
}
