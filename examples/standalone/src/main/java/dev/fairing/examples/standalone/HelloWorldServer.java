package dev.fairing.examples.standalone;

import dev.fairing.examples.greeting.HelloWorldResource;
import dev.fairing.standalone.FairingServer;

/** Serves the greeting on port 8080, with health checks and metrics on 8081. */
public final class HelloWorldServer {
    private HelloWorldServer() {}

    public static void main(String[] args) {
        FairingServer.builder()
                .port(Integer.getInteger("port", 8080))
                .adminPort(Integer.getInteger("adminPort", 8081))
                .register(new HelloWorldResource("Hello, %s!", "Stranger"))
                .start();
    }
}
