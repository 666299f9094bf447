package dev.fairing.views;

import org.junit.platform.suite.api.SelectClasses;
import org.junit.platform.suite.api.Suite;

/** Keeps these classes in one JVM, where they share one Kafka and one Cassandra. The POM does not run them a second time. */
@Suite(failIfNoTests = false)
@SelectClasses({
    BrokersTest.class,
    ConditionalWritesTest.class,
    DeletedViewsTest.class,
    RemadeTopicTest.class,
    UnusableTablesTest.class
})
class SharedBrokersTest {}
