package dev.fairing.bench.vertx;

import dev.fairing.bench.resources.Setup;
import dev.fairing.examples.greeting.HelloWorldResource;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.ext.web.Router;
import java.util.Optional;
import java.util.function.Supplier;

/** The greeting on Vert.x Web's event loops, one for each core, with epoll. Like bare Netty, it neither validates nor logs. */
public final class VertxServer {
    private VertxServer() {}

    public static void main(String[] args) {
        int cores = Runtime.getRuntime().availableProcessors();
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(cores).setPreferNativeTransport(true));
        HelloWorldResource greeting = Setup.greeting();
        Router router = Router.router(vertx);
        router.get("/hello-world")
                .handler(request -> request.json(
                        greeting.sayHello(Optional.ofNullable(request.request().getParam("name")))));
        Supplier<Deployable> servers =
                () -> context -> vertx.createHttpServer().requestHandler(router).listen(Setup.port(), Setup.HOST);
        vertx.deployVerticle(servers, new DeploymentOptions().setInstances(cores))
                .await();
    }
}
