package dev.fairing.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs an unchanged Dropwizard 5 service on Fairing.
 *
 * <pre>{@code
 * java -javaagent:fairing-agent.jar -jar service.jar server config.yml
 * }</pre>
 *
 * <p>This class is compiled for Java 8, and uses only the JDK. The rest of the agent, its <em>payload</em>, is in a folder of the
 * jar. It is loaded by a child of the loader that has Dropwizard, so a service's own libraries always come first.
 */
public final class FairingAgent implements ClassFileTransformer {
    private static final String BOOTSTRAP = "io/dropwizard/core/setup/Bootstrap";
    private static final String COMMAND = "io/dropwizard/core/cli/ConfiguredCommand";

    /** Dropwizard 5 is the first to have this class. */
    private static final String SINCE_5 = "io/dropwizard/request/logging/LogbackAccessRequestLogAwareHandler.class";

    private static final AtomicBoolean STARTED = new AtomicBoolean();
    private static final Map<ClassLoader, ClassLoader> PAYLOADS = new HashMap<>();
    private static final Set<Object> INITIALIZED = Collections.newSetFromMap(new WeakHashMap<>());

    private FairingAgent() {}

    /** The JVM calls this, once for each time that the agent is named. */
    public static void premain(String options, Instrumentation jvm) {
        if (STARTED.getAndSet(true)) {
            return;
        }
        String java = System.getProperty("java.specification.version");
        if (java.startsWith("1.") || Integer.parseInt(java) < 17) {
            say("needs Java 17 or later, and this is " + java);
            return;
        }
        String copy = System.getenv("FAIRING_TRIAL");
        if (copy != null) {
            // A bundle that the service has added itself reads this before the payload runs.
            System.setProperty("fairing.enabled", Boolean.toString(copy.equals("connector")));
        }
        if (ClassLoader.getSystemResource(SINCE_5) == null) {
            say("finds no Dropwizard 5 on the class path");
        }
        // A launcher may still load Dropwizard with a class loader of its own.
        jvm.addTransformer(new FairingAgent());
    }

    /** Says why the agent does nothing. No logger is ready yet. */
    public static void say(String reason) {
        System.err.println("Fairing's agent " + reason + ", so the program runs as it would without it.");
    }

    @Override
    @SuppressWarnings("unchecked")
    public byte @Nullable [] transform(
            ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] code) {
        if (!(BOOTSTRAP.equals(name) || COMMAND.equals(name))
                || loader == null
                || loader.getResource(SINCE_5) == null) {
            return null;
        }
        try {
            // The changed class calls this one, which its loader must therefore see.
            loader.loadClass(FairingAgent.class.getName());
            return ((UnaryOperator<byte[]>) newPart(payloadBelow(null), "hook.BootstrapHook")).apply(code);
        } catch (ReflectiveOperationException | MalformedURLException | RuntimeException | LinkageError e) {
            say("cannot attach to this Dropwizard (" + e + ")");
            return null;
        }
    }

    /** Dropwizard calls this, once or more, when the application has added its own bundles. */
    @SuppressWarnings("unchecked")
    public static synchronized void initialized(Object bootstrap, Class<?> dropwizards)
            throws ReflectiveOperationException, MalformedURLException {
        if (!INITIALIZED.add(bootstrap)) {
            return;
        }
        ClassLoader payload = PAYLOADS.get(dropwizards.getClassLoader());
        if (payload == null) {
            payload = payloadBelow(dropwizards.getClassLoader());
            PAYLOADS.put(dropwizards.getClassLoader(), payload);
        }
        ((Consumer<Object>) newPart(payload, "service.Arrival")).accept(bootstrap);
    }

    private static ClassLoader payloadBelow(@Nullable ClassLoader parent) throws MalformedURLException {
        URL jar = FairingAgent.class.getProtectionDomain().getCodeSource().getLocation();
        return new URLClassLoader(
                new URL[] {URI.create("jar:" + jar + "!/payload/").toURL()}, parent);
    }

    private static Object newPart(ClassLoader payload, String name) throws ReflectiveOperationException {
        return payload.loadClass("dev.fairing.agent." + name).getConstructor().newInstance();
    }
}
