package dev.fairing.load.run;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What limited a run: one sentence, the figures behind it, and what to try. */
public record Verdict(Kind kind, String sentence, String evidence, String advice) {
    public enum Kind {
        @JsonProperty("server-cpu")
        SERVER_CPU,
        @JsonProperty("garbage-collection")
        GARBAGE_COLLECTION,
        @JsonProperty("network")
        NETWORK,
        @JsonProperty("waiting")
        WAITING,
        @JsonProperty("generator")
        GENERATOR,
        @JsonProperty("not-warmed-up")
        NOT_WARMED_UP,
        @JsonProperty("nothing-saturated")
        NOTHING_SATURATED,
        @JsonProperty("cannot-tell")
        CANNOT_TELL
    }
}
