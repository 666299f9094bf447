package dev.fairing.bench.fairing;

import static java.util.Objects.requireNonNull;

import dev.fairing.assets.Assets;
import dev.fairing.assets.AssetsResource;
import dev.fairing.assets.Precompress;
import dev.fairing.bench.resources.DocumentResource;
import dev.fairing.bench.resources.Documents;
import dev.fairing.bench.resources.Setup;
import dev.fairing.content.Compression;
import dev.fairing.views.NonBlockingViewsResource;
import dev.fairing.views.Views;
import dev.fairing.views.ViewsAdminResource;
import dev.fairing.views.ViewsBuilder;
import jakarta.ws.rs.container.DynamicFeature;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Standalone Fairing with views, the same documents compressed for each reply, and a precompressed Swagger UI. */
public final class ContentServer {
    private ContentServer() {}

    @jakarta.ws.rs.Path("assets")
    public static final class Site extends AssetsResource {
        Site(Path folder) {
            super(Assets.inFolder(folder));
        }
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        ViewsBuilder settings = Views.builder();
        String kafka = System.getProperty("bench.kafka");
        Views views = (kafka == null ? settings : settings.kafka(kafka)).start();
        List<Object> resources = new ArrayList<>(List.of(Setup.greeting(), new NonBlockingViewsResource(views)));
        if (kafka == null) {
            Documents.SIZES.forEach(size -> views.put(size.toString(), Documents.of(size, 0)));
            resources.addAll(List.of(new DocumentResource(), compressDocuments(), new Site(precompressedSite())));
        }
        StandaloneServer.serve(resources, new ViewsAdminResource(views));
    }

    /** Views and assets are served as bin/fairing serves them, with no compression feature. */
    private static DynamicFeature compressDocuments() {
        return (method, context) -> {
            if (method.getResourceClass() == DocumentResource.class) {
                new Compression().configure(context);
            }
        };
    }

    private static Path precompressedSite() throws IOException {
        Path site = Files.createDirectory(Path.of("site"));
        try (InputStream in = requireNonNull(ContentServer.class.getResourceAsStream(Setup.WEBJAR + Setup.SCRIPT))) {
            Files.copy(in, site.resolve(Setup.SCRIPT));
        }
        Precompress.folder(site, progress -> {});
        return site;
    }
}
