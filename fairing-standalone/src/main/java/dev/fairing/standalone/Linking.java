package dev.fairing.standalone;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.netty.Transport;
import dev.fairing.netty.request.WireExchange;
import dev.fairing.shaded.io.netty.util.NetUtil;
import dev.fairing.standalone.application.ApplicationHost;
import dev.fairing.standalone.application.RolePolicy;
import dev.fairing.standalone.entities.MoreEntities;
import dev.fairing.standalone.json.DefaultMapper;
import dev.fairing.standalone.json.JsonProvider;
import dev.fairing.standalone.request.RequestState;
import jakarta.validation.ValidatorFactory;
import jakarta.ws.rs.core.Application;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Links the application of a builder, and the resources of its admin port, with what the server adds to them. */
final class Linking {
    final CachedRoutes cache;

    private final ServerBuilder settings;
    private final Supplier<ObjectMapper> mapper;
    private final Supplier<ValidatorFactory> validators;

    /** Begins to make the mapper and the validator, unless the builder has been given them. */
    Linking(ServerBuilder settings) {
        this.settings = settings;
        this.cache = settings.cache.get();
        ObjectMapper ownMapper = settings.objectMapper;
        ValidatorFactory ownValidators = settings.validatorFactory;
        this.mapper = ownMapper != null ? () -> ownMapper : HeadStart.of(DefaultMapper::rehearsed);
        // The others log, and SLF4J complains of that while another thread is setting it up.
        ApplicationLog.prepare(settings.jsonLogs);
        this.validators = ownValidators != null ? () -> ownValidators : HeadStart.of(BeanValidation::defaultFactory);
    }

    ApplicationHost application() {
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

        return link(
                settings.application,
                components,
                settings.rootPath,
                new RolePolicy(settings.enforceRoles, settings.login == null ? null : BearerFilter.SCHEME));
    }

    /** The login is the application port's alone. */
    @Nullable
    ApplicationHost admin() {
        return settings.adminComponents.isEmpty()
                ? null
                : link(new Application(), settings.adminComponents, "/", new RolePolicy(settings.enforceRoles, null));
    }

    private ApplicationHost link(Application base, List<Object> components, String root, RolePolicy roles) {
        List<Object> defaults = new ArrayList<>(DefaultMappers.all());
        defaults.add(new JsonProvider(mapper, settings.maxJsonDepth));
        defaults.addAll(MoreEntities.providers());
        BeanValidation validation = new BeanValidation(validators);
        ApplicationHost linked = ApplicationHost.link(
                base,
                new ApplicationHost.Settings(
                        components,
                        defaults,
                        validation,
                        root,
                        settings.bodyLimits(),
                        roles,
                        Map.of(ClientAddress.class, Linking::clientOf),
                        cache));
        // If either cannot be made, the start fails, and not the first request.
        requireNonNull(mapper.get());
        requireNonNull(validators.get());
        return linked;
    }

    private static ClientAddress clientOf(RequestState request) {
        String address = ((WireExchange) request.call().exchange()).remoteAddress();
        return () -> requireNonNull(NetUtil.createInetAddressFromIpAddressString(address));
    }
}
