/**
 * The bridge: it gives a request that Netty has parsed to Jetty's own handlers, in process. The filtered and jersey
 * lanes cross it. The direct lane borrows its connection and its stream, which present Netty's as Jetty's.
 */
package dev.fairing.dropwizard.bridge;
