/** The topic of views: following it into a store, watching its state, and writing to it. Only this package needs Kafka's client. */
package dev.fairing.views.kafka;
