package dev.fairing.tck;

import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.core.spi.LoadableExtension;

/** Shows Arquillian the container. It is found through {@code META-INF/services}. */
public final class FairingExtension implements LoadableExtension {
    @Override
    public void register(ExtensionBuilder builder) {
        builder.service(DeployableContainer.class, FairingContainer.class);
    }
}
