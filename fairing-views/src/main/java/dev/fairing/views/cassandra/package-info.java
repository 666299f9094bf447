/** The durable copy in Cassandra. Only this package needs Cassandra's driver. */
package dev.fairing.views.cassandra;
