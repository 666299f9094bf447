package dev.fairing.bench.languages;

import clojure.java.api.Clojure;
import clojure.lang.IFn;
import dev.fairing.bench.fairing.StandaloneServer;
import java.util.List;

/** Standalone Fairing with the greeting in the language of {@code -Dbench.language}. */
public final class LanguageServer {
    private static final String NAMESPACE = "dev.fairing.examples.clojure.greeting";

    private LanguageServer() {}

    public static void main(String[] args) throws InterruptedException {
        StandaloneServer.serve(List.of(greeting(System.getProperty("bench.language"))));
    }

    static Object greeting(String language) {
        return switch (language) {
            case "java" -> new dev.fairing.examples.greeting.Greeting();
            case "kotlin" -> new dev.fairing.examples.kotlin.Greeting();
            case "scala" -> new dev.fairing.examples.scala.Greeting();
            case "groovy" -> new dev.fairing.examples.groovy.Greeting();
            case "clojure" -> clojure("greeting").invoke();
            default -> throw new IllegalArgumentException("There is no greeting in " + language);
        };
    }

    static IFn clojure(String function) {
        Clojure.var("clojure.core", "require").invoke(Clojure.read(NAMESPACE));
        return Clojure.var(NAMESPACE, function);
    }
}
