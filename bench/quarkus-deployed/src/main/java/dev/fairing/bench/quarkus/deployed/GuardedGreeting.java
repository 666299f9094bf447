package dev.fairing.bench.quarkus.deployed;

import dev.fairing.bench.resources.Deployment;
import dev.fairing.bench.resources.Setup;
import dev.fairing.examples.greeting.HelloWorldResource;
import dev.fairing.examples.greeting.Saying;
import jakarta.annotation.security.RolesAllowed;
import jakarta.validation.constraints.Size;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import java.util.Optional;

@Path("/hello-world")
@Produces("application/json")
@RolesAllowed(Deployment.ROLE)
public class GuardedGreeting {
    private final HelloWorldResource greeting = Setup.greeting();

    @GET
    public Saying sayHello(@QueryParam("name") Optional<@Size(max = 5) String> name) {
        return greeting.sayHello(name);
    }
}
