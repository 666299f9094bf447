package dev.fairing.cli;

import dev.fairing.load.Runner;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.address.Url;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What to sample beside the requests. */
final class WatchOptions {
    @Option(
            names = "--pid",
            paramLabel = "PID",
            description = "Sample this local server, and the processes that it has started.")
    private @Nullable Long pid;

    @Option(
            names = "--admin",
            paramLabel = "URL",
            description = "Sample a Fairing server through its admin port. A bare port is on the URL's host.")
    private @Nullable String admin;

    @Option(
            names = "--link",
            paramLabel = "RATE",
            converter = Quantities.BitRate.class,
            description = "A cap on the network that the interface does not show, as in 500mbit.")
    private double link = Double.NaN;

    @Option(names = "--profile", description = "Record the JVM of --pid with JFR, and show its CPU by layer.")
    private boolean profile;

    Runner.Watch watch(Url url) {
        if (profile && pid == null) {
            throw new ToolException("--profile needs --pid.");
        }
        PaceOptions.requireWithin("--link", link, 1, 1e15, " bit/s");
        Url page = admin == null
                ? null
                : Url.parse(admin.matches("\\d+") ? url.uri().getHost() + ":" + admin : admin);
        if (page != null && page.isTokens()) {
            throw new ToolException("--admin must be the server's admin port, which speaks HTTP.");
        }
        return new Runner.Watch(pid, page == null ? null : page.uri(), profile, link);
    }
}
