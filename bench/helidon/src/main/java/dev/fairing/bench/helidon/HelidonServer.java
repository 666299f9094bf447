package dev.fairing.bench.helidon;

import dev.fairing.bench.resources.Setup;
import dev.fairing.examples.greeting.HelloWorldResource;
import io.helidon.webserver.WebServer;

/** The greeting on Helidon SE's virtual threads. Like bare Netty, it neither validates nor logs. */
public final class HelidonServer {
    private HelidonServer() {}

    public static void main(String[] args) {
        HelloWorldResource greeting = Setup.greeting();
        WebServer.builder()
                .host(Setup.HOST)
                .port(Setup.port())
                .connectionOptions(socket -> socket.tcpNoDelay(true))
                .routing(routes -> routes.get(
                        "/hello-world",
                        (request, response) -> response.send(
                                greeting.sayHello(request.query().first("name").asOptional()))))
                .build()
                .start();
    }
}
