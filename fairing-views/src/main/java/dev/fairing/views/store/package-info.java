/** Where a server keeps its views: in memory alone, or in memory as a cache of a durable copy. It knows neither Kafka nor Cassandra. */
package dev.fairing.views.store;
