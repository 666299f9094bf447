package dev.fairing.load.probe;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.load.run.Gauge;
import dev.fairing.load.run.Times;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.address.Addresses;
import dev.fairing.requests.address.Url;
import dev.fairing.shaded.io.netty.util.NetUtil;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Comparator;
import java.util.Map;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** A Fairing server anywhere, standalone or in Dropwizard, through the vitals page of its admin port. */
public final class AdminProbe implements Probe {
    private static final String PATH = "/fairing-vitals";
    private static final int TIMEOUT_MILLIS = 5_000;
    private static final int MAX_PAGE = 4 << 20;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final URI page;
    private final Rates rates = new Rates();
    private @Nullable Histogram earlier;

    /** Reads the page once, so that a wrong address is known before the run. */
    public AdminProbe(URI admin) {
        page = atAnsweringAddress(new Url(admin))
                .resolve(admin.getRawPath().replaceFirst("(/|" + PATH + ")$", "") + PATH);
        read((gauge, value) -> {});
    }

    /** The JDK's client tries only a name's first address. With TLS it needs the name, to check the certificate. */
    private static URI atAnsweringAddress(Url admin) {
        return admin.secure()
                ? admin.uri()
                : URI.create("http://"
                        + NetUtil.toSocketAddressString(
                                Addresses.of(admin).get(0).getAddress().getHostAddress(), admin.port()));
    }

    private JsonNode fetch() {
        try {
            HttpURLConnection connection = (HttpURLConnection) page.toURL().openConnection(Proxy.NO_PROXY);
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            if (connection.getResponseCode() != 200) {
                throw notFairing("it answered " + connection.getResponseCode());
            }
            try (InputStream in = connection.getInputStream()) {
                return JSON.readTree(in.readNBytes(MAX_PAGE));
            }
        } catch (JsonProcessingException e) {
            throw notFairing("it is not JSON");
        } catch (IOException e) {
            throw new ToolException("Cannot read " + page, e);
        }
    }

    private ToolException notFairing(String why) {
        return new ToolException(page + " is not Fairing's vitals page, as " + why
                + ". Give --admin the admin port of a Fairing server, or use --pid");
    }

    @Override
    public void read(Readings into) {
        JsonNode vitals = fetch();
        if (vitals.path("formatVersion").asInt() != 1) {
            throw notFairing("its formatVersion is not 1");
        }
        rates.nextTurn(vitals.path("nanoTime").asLong());
        double cores = rate(vitals, "cpuNanos") / 1e9;
        into.put(Gauge.SERVER_CORES, cores);
        into.put(Gauge.SERVER_GC_PAUSED, rate(vitals, "gcPauseMillis") / 1e3);
        // jitMillis includes the compiler's waits for a core, so it is only an upper bound.
        double compiling =
                vitals.has("jitCpuNanos") ? rate(vitals, "jitCpuNanos") / 1e9 : rate(vitals, "jitMillis") / 1e3;
        into.put(Gauge.SERVER_JIT_CORES, Math.min(cores, compiling));
        into.put(Gauge.SERVER_THROTTLED, rate(vitals, "cpuThrottledPeriods") / rate(vitals, "cpuPeriods"));
        Map.of(
                        "cores",
                        Gauge.SERVER_CORE_LIMIT,
                        "cpuQuotaCores",
                        Gauge.SERVER_QUOTA_CORES,
                        "heapBytes",
                        Gauge.SERVER_HEAP_BYTES,
                        "heapLimitBytes",
                        Gauge.SERVER_HEAP_LIMIT_BYTES,
                        "workersBusy",
                        Gauge.WORKERS_BUSY,
                        "workersQueued",
                        Gauge.WORKERS_QUEUED,
                        "workersLimit",
                        Gauge.WORKERS_LIMIT,
                        "hostCpu",
                        Gauge.SERVER_HOST_CPU,
                        "hostMemory",
                        Gauge.SERVER_HOST_MEMORY)
                .forEach((name, gauge) -> into.put(gauge, vitals.path(name).asDouble(Double.NaN)));
        into.put(
                Gauge.SERVER_HOST_DISK,
                Rates.most(vitals.path("diskBusyMillis").properties().stream()
                        .mapToDouble(disk -> rates.perSecond(
                                        "disk " + disk.getKey(), disk.getValue().asLong())
                                / 1e3)));
        readNetwork(vitals.path("networks"), into);
        readLatency(vitals.path("latencyNanos").asText(), into);
    }

    private double rate(JsonNode vitals, String name) {
        return vitals.has(name) ? rates.perSecond(name, vitals.path(name).asLong()) : Double.NaN;
    }

    private record Traffic(double bits, double linkBits) {}

    /** The busiest interface but loopback. */
    private void readNetwork(JsonNode networks, Readings into) {
        networks.properties().stream()
                .filter(network -> !network.getKey().equals("lo"))
                .map(network -> new Traffic(
                        8
                                * Math.max(
                                        rates.perSecond(
                                                "in " + network.getKey(),
                                                network.getValue()
                                                        .path("bytesIn")
                                                        .asLong()),
                                        rates.perSecond(
                                                "out " + network.getKey(),
                                                network.getValue()
                                                        .path("bytesOut")
                                                        .asLong())),
                        network.getValue().path("linkBits").asDouble()))
                .filter(traffic -> Double.isFinite(traffic.bits))
                .max(Comparator.comparingDouble(Traffic::bits))
                .ifPresent(busiest -> {
                    into.put(Gauge.SERVER_HOST_NETWORK_BITS, busiest.bits);
                    into.put(Gauge.SERVER_HOST_LINK_BITS, busiest.linkBits > 0 ? busiest.linkBits : Double.NaN);
                });
    }

    private void readLatency(String encoded, Readings into) {
        Histogram before = earlier;
        try {
            earlier = Histogram.decodeFromCompressedByteBuffer(
                    ByteBuffer.wrap(Base64.getDecoder().decode(encoded)), 0);
        } catch (DataFormatException | RuntimeException e) {
            throw notFairing("its latencies do not decode");
        }
        if (before == null) {
            return;
        }
        Histogram recent = earlier.copy();
        try {
            recent.subtract(before);
        } catch (IllegalArgumentException serverRestarted) {
            return;
        }
        if (recent.getTotalCount() > 0) {
            into.put(Gauge.SERVER_P50_MILLIS, Times.at(recent, 50));
            into.put(Gauge.SERVER_P99_MILLIS, Times.at(recent, 99));
        }
    }
}
