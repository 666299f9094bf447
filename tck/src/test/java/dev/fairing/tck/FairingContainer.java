package dev.fairing.tck;

import dev.fairing.standalone.FairingServer;
import dev.fairing.standalone.ServerBuilder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jboss.arquillian.container.spi.client.container.ContainerConfiguration;
import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.container.spi.client.container.DeploymentException;
import org.jboss.arquillian.container.spi.client.deployment.DeploymentDescription;
import org.jboss.arquillian.container.spi.client.protocol.ProtocolDescription;
import org.jboss.arquillian.container.spi.client.protocol.metadata.HTTPContext;
import org.jboss.arquillian.container.spi.client.protocol.metadata.ProtocolMetaData;
import org.jboss.arquillian.container.spi.client.protocol.metadata.Servlet;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.core.api.Instance;
import org.jboss.arquillian.core.api.annotation.Inject;
import org.jboss.arquillian.test.spi.TestClass;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.classloader.ShrinkWrapClassLoader;

/** Serves each WAR with a standalone server of its own, in this JVM and on a free port of the loopback address. */
public final class FairingContainer implements DeployableContainer<FairingContainer.NoSettings> {
    public static final class NoSettings implements ContainerConfiguration {
        @Override
        public void validate() {}
    }

    private static final String HOST = "127.0.0.1";

    private final Map<String, FairingServer> servers = new HashMap<>();

    @Inject
    private Instance<TestClass> testClass;

    @Inject
    private Instance<DeploymentDescription> deployment;

    @Override
    public Class<NoSettings> getConfigurationClass() {
        return NoSettings.class;
    }

    @Override
    public ProtocolDescription getDefaultProtocol() {
        return new ProtocolDescription("Local");
    }

    @Override
    public ProtocolMetaData deploy(Archive<?> archive) throws DeploymentException {
        War war = new War(archive);
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        // The classes are on the class path already, but a WAR's META-INF/services are not.
        try (ShrinkWrapClassLoader loader = new ShrinkWrapClassLoader(before, war.resources())) {
            thread.setContextClassLoader(loader);
            ServerBuilder builder = FairingServer.builder()
                    .host(HOST)
                    .port(0)
                    .withoutAdminPort()
                    .withoutAccessLog();
            war.addTo(builder);
            FairingServer server = builder.start();
            servers.put(archive.getName(), server);
            if (isAddressedByTests()) {
                System.setProperty("webServerPort", String.valueOf(server.port()));
            }
            return new ProtocolMetaData()
                    .addContext(new HTTPContext(HOST, server.port()).add(new Servlet("default", war.contextRoot())));
        } catch (Exception e) {
            throw new DeploymentException("Cannot deploy " + archive.getName() + ": " + e.getMessage(), e);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    /** A test class that extends another has both their deployments live, and sends its requests to its own. */
    private boolean isAddressedByTests() {
        List<String> own = Arrays.stream(testClass.get().getJavaClass().getDeclaredMethods())
                .map(method -> method.getAnnotation(Deployment.class))
                .filter(Objects::nonNull)
                .map(Deployment::name)
                .toList();
        return own.isEmpty() || own.contains(deployment.get().getName());
    }

    @Override
    public void undeploy(Archive<?> archive) {
        FairingServer server = servers.remove(archive.getName());
        if (server != null) {
            server.close();
        }
    }
}
