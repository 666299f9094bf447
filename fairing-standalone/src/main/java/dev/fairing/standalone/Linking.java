package dev.fairing.standalone;

import dev.fairing.core.application.ApplicationHost;
import dev.fairing.core.application.RolePolicy;
import dev.fairing.core.application.RolePolicy.Enforcer;
import dev.fairing.netty.Transport;
import dev.fairing.standalone.entities.MoreEntities;
import jakarta.ws.rs.core.Application;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Links the application of a builder, and the resources of its admin port, with what the server adds to them. */
final class Linking {
    private Linking() {}

    static ApplicationHost application(ServerBuilder settings) {
        List<Object> components = new ArrayList<>(settings.components);
        if (settings.tls != null && Transport.asksForCertificates(settings.tls)) {
            components.add(new ClientCertificates());
        }
        if (settings.login != null) {
            components.add(new BearerFilter(settings.login));
        }
        if (settings.openApi != null) {
            if (!Libraries.has("io.swagger.v3.jaxrs2.Reader")) {
                throw new IllegalStateException(
                        "openApi needs Swagger's reader. Add io.swagger.core.v3:swagger-jaxrs2-jakarta to the application's dependencies");
            }
            components.add(new OpenApiDocument(
                    settings.openApi.title(),
                    settings.openApi.version(),
                    settings.login != null,
                    settings.objectMapper));
        }
        Enforcer enforcer =
                settings.enforcer == Enforcer.UNDECIDED && settings.login != null ? Enforcer.SERVER : settings.enforcer;
        return link(
                settings,
                settings.application,
                components,
                settings.rootPath,
                new RolePolicy(enforcer, settings.login == null ? null : BearerFilter.SCHEME));
    }

    /** The login is the application port's alone. */
    static @Nullable ApplicationHost admin(ServerBuilder settings) {
        return settings.adminComponents.isEmpty()
                ? null
                : link(
                        settings,
                        new Application(),
                        settings.adminComponents,
                        "/",
                        new RolePolicy(settings.enforcer, null));
    }

    private static ApplicationHost link(
            ServerBuilder settings, Application base, List<Object> components, String root, RolePolicy roles) {
        List<Object> defaults = new ArrayList<>(DefaultMappers.all());
        defaults.add(new JsonProvider(
                settings.objectMapper != null ? settings.objectMapper : JsonProvider.defaultMapper(),
                settings.maxJsonDepth));
        defaults.addAll(MoreEntities.providers());
        BeanValidation validation = new BeanValidation(
                settings.validatorFactory != null ? settings.validatorFactory : BeanValidation.defaultFactory());
        return ApplicationHost.link(
                base,
                new ApplicationHost.Settings(components, defaults, validation, root, settings.bodyLimits(), roles));
    }
}
