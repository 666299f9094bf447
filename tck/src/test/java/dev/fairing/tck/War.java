package dev.fairing.tck;

import dev.fairing.standalone.ServerBuilder;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.ext.Provider;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.ArchivePath;
import org.jboss.shrinkwrap.api.Node;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.JavaArchive;

/** Finds the application of a WAR and its path, as a servlet container would (Jakarta REST 2.3.2). */
record War(Archive<?> archive) {
    private static final String CLASSES = "/WEB-INF/classes/";

    String contextRoot() {
        return "/" + archive.getName().replaceFirst("\\.war$", "");
    }

    @SuppressWarnings("deprecation") // getSingletons is how an Application hands over instances.
    void addTo(ServerBuilder builder) throws Exception {
        Class<? extends Application> type = applicationClass();
        Application application = type.getConstructor().newInstance();
        // The server adds an @ApplicationPath itself.
        String mapping = type.isAnnotationPresent(ApplicationPath.class)
                ? ""
                : fromWebXml("//servlet-mapping/url-pattern").replace("/*", "");
        builder.application(application).rootPath(contextRoot() + mapping);
        if (application.getClasses().isEmpty() && application.getSingletons().isEmpty()) {
            classes().stream()
                    .filter(c -> c.isAnnotationPresent(Path.class) || c.isAnnotationPresent(Provider.class))
                    .filter(c -> !Modifier.isAbstract(c.getModifiers()))
                    .forEach(builder::register);
        }
    }

    /** What lies in WEB-INF/classes/META-INF, at the place where a class loader looks for it. */
    Archive<?> resources() {
        JavaArchive resources = ShrinkWrap.create(JavaArchive.class);
        archive.getContent().forEach((path, node) -> {
            if (node.getAsset() != null && path.get().startsWith(CLASSES + "META-INF/")) {
                resources.add(node.getAsset(), path.get().substring(CLASSES.length()));
            }
        });
        return resources;
    }

    private Class<? extends Application> applicationClass() throws Exception {
        String named = fromWebXml("//init-param[param-name='jakarta.ws.rs.Application']/param-value");
        if (!named.isEmpty()) {
            return Class.forName(named).asSubclass(Application.class);
        }
        String servlet = fromWebXml("//servlet/servlet-name");
        for (Class<?> type : classes()) {
            if (type.getName().equals(servlet) || type.isAnnotationPresent(ApplicationPath.class)) {
                return type.asSubclass(Application.class);
            }
        }
        return Application.class;
    }

    /** Empty if there is no such element, or no web.xml. */
    private String fromWebXml(String xpath) throws Exception {
        Node webXml = archive.get("/WEB-INF/web.xml");
        if (webXml == null) {
            return "";
        }
        try (InputStream in = webXml.getAsset().openStream()) {
            return XPathFactory.newInstance()
                    .newXPath()
                    .evaluate(
                            xpath,
                            DocumentBuilderFactory.newInstance()
                                    .newDocumentBuilder()
                                    .parse(in))
                    .strip();
        }
    }

    private List<Class<?>> classes() throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (ArchivePath path : archive.getContent().keySet()) {
            String file = path.get();
            if (file.startsWith(CLASSES) && file.endsWith(".class")) {
                String name = file.substring(CLASSES.length(), file.length() - ".class".length());
                classes.add(Class.forName(name.replace('/', '.'), false, War.class.getClassLoader()));
            }
        }
        return classes;
    }
}
