package dev.fairing.views;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class UnusableTablesTest extends WithBrokers {
    @Test
    void tablesInWhichNoViewWouldLastStopTheStart() {
        ViewsBuilder settings = Views.builder().cassandra(cassandra.address()).keyspace(topic);
        try (CqlSession session = Cql.to(cassandra).build()) {
            session.execute("CREATE KEYSPACE " + topic
                    + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
            session.execute("CREATE TABLE " + topic
                    + ".views (key text PRIMARY KEY, record blob) WITH default_time_to_live = 60");
            assertThatThrownBy(settings::start).hasMessageContaining("Set its default_time_to_live to 0");

            session.execute("ALTER TABLE " + topic + ".views DROP record");
            assertThatThrownBy(settings::start).hasMessageContainingAll("views cannot hold views", "record blob");
        }
    }
}
