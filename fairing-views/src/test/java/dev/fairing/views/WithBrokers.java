package dev.fairing.views;

import dev.fairing.testkit.Cassandra;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;

/** Adds a real Cassandra, which also runs until all tests have ended. */
abstract class WithBrokers extends WithKafka {
    static Cassandra cassandra;

    @BeforeAll
    static void startCassandra() throws IOException {
        if (cassandra == null) {
            cassandra = new Cassandra(Path.of("target"));
        }
    }

    ViewsBuilder durable() {
        return following().cassandra(cassandra.address());
    }
}
