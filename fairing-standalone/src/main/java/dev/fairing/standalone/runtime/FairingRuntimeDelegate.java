package dev.fairing.standalone.runtime;

import dev.fairing.standalone.entities.MoreEntities;
import dev.fairing.standalone.multipart.PartBuilder;
import dev.fairing.standalone.runtime.headers.HeaderDelegates;
import dev.fairing.standalone.runtime.headers.LinkBuilder;
import dev.fairing.standalone.runtime.uri.TemplateUriBuilder;
import jakarta.ws.rs.SeBootstrap;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.EntityPart;
import jakarta.ws.rs.core.Link;
import jakarta.ws.rs.core.Response.ResponseBuilder;
import jakarta.ws.rs.core.UriBuilder;
import jakarta.ws.rs.core.Variant;
import jakarta.ws.rs.ext.RuntimeDelegate;
import jakarta.ws.rs.ext.RuntimeDelegate.HeaderDelegate;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The Jakarta REST runtime of a standalone server. The API finds it through {@code META-INF/services}. */
public final class FairingRuntimeDelegate extends RuntimeDelegate {
    public FairingRuntimeDelegate() {}

    @Override
    public UriBuilder createUriBuilder() {
        return new TemplateUriBuilder();
    }

    @Override
    public ResponseBuilder createResponseBuilder() {
        return new OutboundResponseBuilder();
    }

    @Override
    public Variant.VariantListBuilder createVariantListBuilder() {
        return new VariantCombinations();
    }

    @Override
    public Link.Builder createLinkBuilder() {
        return new LinkBuilder();
    }

    /** Returns null for a type that has no delegate, whose values are then sent by their {@code toString}. */
    @Override
    public <T> @Nullable HeaderDelegate<T> createHeaderDelegate(@Nullable Class<T> type) {
        if (type == null) {
            throw new IllegalArgumentException("The type of a header must not be null");
        }
        return HeaderDelegates.forType(type);
    }

    @Override
    public <T> T createEndpoint(@Nullable Application application, @Nullable Class<T> endpointType) {
        if (application == null || endpointType == null) {
            throw new IllegalArgumentException("The application and the endpoint type must not be null");
        }
        throw new UnsupportedOperationException("Fairing cannot create a " + endpointType.getName()
                + " endpoint; start the application with SeBootstrap");
    }

    @Override
    public EntityPart.Builder createEntityPartBuilder(@Nullable String partName) {
        return new PartBuilder(partName, MoreEntities::withoutApplication);
    }

    @Override
    public SeBootstrap.Configuration.Builder createConfigurationBuilder() {
        return new ConfigurationBuilder();
    }

    @Override
    public CompletionStage<SeBootstrap.Instance> bootstrap(
            Application application, SeBootstrap.Configuration configuration) {
        return BootstrappedServer.start(() -> application, configuration);
    }

    @Override
    public CompletionStage<SeBootstrap.Instance> bootstrap(
            Class<? extends Application> type, SeBootstrap.Configuration configuration) {
        return BootstrappedServer.start(() -> type.getConstructor().newInstance(), configuration);
    }
}
