/** Opens a port, sets up each connection for its protocol, and stops. A host starts here. */
package dev.fairing.netty.server;
