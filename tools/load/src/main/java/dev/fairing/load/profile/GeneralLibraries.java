package dev.fairing.load.profile;

import java.util.List;

/** The JDK and the libraries that work for whoever calls them. A profile counts their time as the caller's. */
public final class GeneralLibraries {
    private static final List<String> PREFIXES = List.of(
            "java.",
            "javax.",
            "jdk.",
            "sun.",
            "com.sun.",
            "kotlin.",
            "scala.",
            "clojure.",
            "groovy.",
            "org.codehaus.groovy.",
            "com.google.common.",
            "com.github.benmanes.",
            "com.fasterxml.classmate.",
            "org.apache.commons.",
            "org.HdrHistogram.",
            "org.LatencyUtils.");

    private GeneralLibraries() {}

    public static boolean have(String className) {
        return PREFIXES.stream().anyMatch(className::startsWith);
    }
}
