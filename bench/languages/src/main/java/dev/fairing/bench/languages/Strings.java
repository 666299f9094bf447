package dev.fairing.bench.languages;

import clojure.lang.IFn;
import dev.fairing.bench.resources.Setup;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The string building of each greeting, alone. The methods are named after the servers. */
@State(Scope.Thread)
@SuppressWarnings("FieldCanBeFinal") // The JIT would fold a constant.
public class Strings {
    private final IFn clojureText = LanguageServer.clojure("text");
    private String name = "Ada";

    @Benchmark
    public String java() {
        return dev.fairing.examples.greeting.Greeting.text(name);
    }

    /** As the other cases' greeting does it. */
    @Benchmark
    public String formatted() {
        return Setup.TEMPLATE.formatted(name);
    }

    @Benchmark
    public String kotlin() {
        return dev.fairing.examples.kotlin.GreetingKt.text(name);
    }

    @Benchmark
    public String scala() {
        return dev.fairing.examples.scala.Greeting.text(name);
    }

    @Benchmark
    public String groovy() {
        return dev.fairing.examples.groovy.Greeting.text(name);
    }

    @Benchmark
    public Object clojure() {
        return clojureText.invoke(name);
    }
}
