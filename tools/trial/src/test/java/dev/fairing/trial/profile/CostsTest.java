package dev.fairing.trial.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CostsTest {
    /** Each stack runs from the outermost frame. One with a slash is Java. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            com/fasterxml/jackson/W.write org/eclipse/jetty/Gzip.write java/util/zip/Deflater.deflate deflate libz.so   | COMPRESSION
            dev/fairing/core/Call.run com/fasterxml/jackson/W.write java/lang/String.getChars                          | JSON
            com/fasterxml/jackson/W.write dev/fairing/netty/Loop.soon send entry_SYSCALL_[k]                           | SERVER
            ch/qos/logback/A.append com/fasterxml/jackson/W.write                                                      | LOGGING
            shop/R.get org/glassfish/jersey/client/I.get org/glassfish/jersey/message/M.read com/fasterxml/jackson/R.read | OUTBOUND
            shop/R.get org/jdbi/Jdbi.query org/postgresql/S.read java/net/Socket.read read                             | DATABASE
            org/jdbi/Jdbi.inTransaction shop/R.price java/math/BigDecimal.add                                          | OWN
            org/jdbi/Jdbi.inTransaction shop/R.price com/fasterxml/jackson/W.write                                     | JSON
            dev/fairing/core/Call.run io/dropwizard/auth/F.filter shop/Login.check org/jdbi/Jdbi.query                 | LOGIN
            org/apache/shiro/F.doFilter shop/Tenant.doFilter java/util/UUID.randomUUID                                 | OWN
            org/apache/shiro/F.run org/eclipse/jetty/Chain.doFilter shop/R.get                                         | OWN
            dev/fairing/core/Call.run org/hibernate/validator/V.validate                                               | VALIDATION
            start_thread GangWorker::run G1EvacuateRegionsTask::work                                                   | JVM
            """)
    void aStackGoesToTheCostThatAUserCouldActOn(String stack, Cost expected) {
        Costs costs = new Costs();
        costs.add(Stream.of(stack.split(" ", -1))
                        .map(frame -> frame.contains("/") ? frame + "_[j]" : frame)
                        .collect(Collectors.joining(";"))
                + " 3");

        assertThat(costs.ranked())
                .singleElement()
                .satisfies(
                        item -> assertThat(List.of(item.cost(), item.share())).containsExactly(expected, 1.0));
    }
}
