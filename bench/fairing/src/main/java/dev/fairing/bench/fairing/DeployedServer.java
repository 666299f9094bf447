package dev.fairing.bench.fairing;

import dev.fairing.bench.resources.Deployment;
import dev.fairing.bench.resources.Setup;
import dev.fairing.examples.greeting.HelloWorldResource;
import dev.fairing.netty.accesslog.AccessLogOptions;
import dev.fairing.standalone.BearerLogin;
import dev.fairing.standalone.Cors;
import dev.fairing.standalone.FairingServer;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.Path;
import java.nio.file.Paths;
import java.util.Set;

/** Standalone Fairing with a login and a role, CORS, request ids and JSON logs. */
public final class DeployedServer {
    private DeployedServer() {}

    @Path("/hello-world")
    @RolesAllowed(Deployment.ROLE)
    public static class GuardedGreeting extends HelloWorldResource {
        GuardedGreeting() {
            super(Setup.TEMPLATE, Setup.DEFAULT_NAME);
        }
    }

    public static void main(String[] args) {
        FairingServer.builder()
                .host(Setup.HOST)
                .port(Setup.port())
                .adminPort(Setup.adminPort())
                .accessLog(AccessLogOptions.toFile(Paths.get("access.log")))
                .register(new GuardedGreeting())
                .bearerLogin(token ->
                        Deployment.userOf(token).map(name -> BearerLogin.User.of(name, Set.of(Deployment.ROLE))))
                .cors(Cors.from(Deployment.ORIGIN))
                .requestIds(true)
                .jsonLogs(true)
                .start();
    }
}
