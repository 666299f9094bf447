package dev.fairing.bench.tokens;

import dev.fairing.bench.resources.Setup;
import dev.fairing.bench.resources.Stock;
import dev.fairing.tokens.TokenServer;
import dev.fairing.tokens.TokenService;
import java.nio.file.Path;

/** With its defaults, and the change log on. */
public final class FairingTokens {
    private FairingTokens() {}

    public static void main(String[] args) {
        TokenService service = TokenService.builder()
                .redis(Stock.redis())
                .changeLog(Path.of(Stock.CHANGE_LOG))
                .start();
        TokenServer.builder(service).port(Setup.port()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(service::close));
    }
}
