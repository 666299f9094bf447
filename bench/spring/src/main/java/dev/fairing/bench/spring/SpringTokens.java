package dev.fairing.bench.spring;

import dev.fairing.bench.resources.Setup;
import dev.fairing.bench.resources.Stock;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** A script for each take, on one shared connection as Spring Data Redis has it, with no id and no log. */
@RestController
@EnableAutoConfiguration
public class SpringTokens {
    private final RedisCommands<String, String> redis =
            RedisClient.create(Stock.redis()).connect().sync();
    private final String script = redis.scriptLoad(Stock.TAKE_ONE);

    public record Take(String key) {}

    public record Taken(String key, boolean success) {}

    @PostMapping("/reduce")
    public Taken reduce(@RequestBody Take take) {
        return new Taken(take.key, redis.<Boolean>evalsha(script, ScriptOutputType.BOOLEAN, take.key));
    }

    public static void main(String[] args) {
        SpringApplication.run(
                SpringTokens.class,
                "--server.address=" + Setup.HOST,
                "--server.port=" + Setup.port(),
                "--server.tomcat.max-keep-alive-requests=-1",
                "--server.tomcat.accept-count=1024",
                "--server.tomcat.threads.max=" + Integer.getInteger("bench.tomcatThreads", 64),
                "--spring.mvc.publish-request-handled-events=false");
    }
}
