package dev.fairing.views;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import dev.fairing.testkit.Cassandra;

/** A test's own way into Cassandra. */
final class Cql {
    private Cql() {}

    static CqlSessionBuilder to(Cassandra node) {
        return CqlSession.builder()
                .addContactPoint(node.socketAddress())
                .withLocalDatacenter("datacenter1")
                .withConfigLoader(DriverConfigLoader.fromString("""
                        datastax-java-driver {
                          basic.request.timeout = 30s
                          advanced.netty { io-group.shutdown.quiet-period = 0, admin-group.shutdown.quiet-period = 0 }
                        }
                        """));
    }
}
