package dev.fairing.cli;

import dev.fairing.assets.Assets;
import dev.fairing.assets.AssetsResource;
import dev.fairing.standalone.FairingServer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        description = {"Serves the files of a folder, each in the smallest variant that precompress has made.", ""},
        footer = {"", "Example:", "  fairing serve dist --port 8080 --spa --cache-control max-age=3600"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ServeCommand implements Callable<Integer>, Lasting {
    @jakarta.ws.rs.Path("/")
    public static final class Site extends AssetsResource {
        Site(Assets assets) {
            super(assets);
        }
    }

    @Parameters(paramLabel = "DIR", description = "The folder.")
    private Path folder;

    @Mixin
    private ServerOptions server;

    @Option(
            names = "--index",
            split = ",",
            paramLabel = "NAME",
            description = "The files that stand for their folder. Default: index.html.")
    private List<String> index = List.of("index.html");

    @Option(
            names = "--spa",
            description = "Answer for a missing page with the top index file, for a single-page application.")
    private boolean singlePage;

    @Option(
            names = "--cache-control",
            paramLabel = "VALUE",
            description = "For all but HTML. Default: ${DEFAULT-VALUE}.")
    private String cacheControl = "no-cache";

    @Option(names = "--dot-files", description = "Also serve names that start with a dot.")
    private boolean dotFiles;

    private final CompletableFuture<?> interrupt;

    ServeCommand(CompletableFuture<?> interrupt) {
        this.interrupt = interrupt;
    }

    @Override
    public Integer call() {
        Assets assets =
                Assets.inFolder(folder).indexFiles(index.toArray(String[]::new)).cacheControl(cacheControl);
        assets = singlePage ? assets.fallback(index.get(0)) : assets;
        try (FairingServer running = server.builder()
                .register(new Site(dotFiles ? assets.withDotFiles() : assets))
                .start()) {
            interrupt.join();
        }
        return 0;
    }
}
