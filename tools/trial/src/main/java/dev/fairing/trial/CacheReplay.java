package dev.fairing.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.content.stored.Sha256;
import dev.fairing.requests.Entry;
import dev.fairing.requests.log.Logged;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Plays a log against a model of the reply cache, and counts the hits that each route would have had. */
final class CacheReplay {
    /** The times that are tried, the shortest first, as the flag has them. */
    enum Life {
        SECOND("1s", 1_000),
        TEN_SECONDS("10s", 10_000),
        MINUTE("1m", 60_000);

        final String text;
        private final long millis;

        Life(String text, long millis) {
            this.text = text;
            this.millis = millis;
        }
    }

    /** A way to cache a route. */
    record Setting(Life life, boolean shared) {}

    /** More than a cache of the default size can hold. */
    private static final int MAX_KEPT = 100_000;

    private static final int MAX_NAMES = 1_000;
    private static final int SAMPLES = 5;

    /** The logged reads of one method. */
    static final class Reads {
        final Route route;

        /** How many each name of the report has. */
        final Map<String, Long> names = new HashMap<>();

        /** A few different ones that succeeded, by their targets. */
        final Map<String, Entry> samples = new LinkedHashMap<>();

        long count;

        private final Map<Setting, Long> hits = new HashMap<>();

        Reads(Route route) {
            this.route = route;
        }

        double hitRate(Setting setting) {
            return (double) hits.getOrDefault(setting, 0L) / (double) count;
        }
    }

    /** @param writes how many its class had had by then */
    private record Kept(long millis, long writes) {}

    final Map<String, Reads> reads = new LinkedHashMap<>();

    long withoutTime;
    boolean hasFractions;
    boolean hasQueries;

    /** Up to two of them, which tells whether the log can tell its clients apart. */
    final Set<String> clients = new HashSet<>();

    private final RouteFinder finder;
    private final Map<String, Long> writes = new HashMap<>();

    /** By the hash of each request, the oldest first. */
    private final Map<Setting, Map<Long, Kept>> caches = new HashMap<>();

    CacheReplay(List<Route> routes) {
        finder = new RouteFinder(routes);
        for (Life life : Life.values()) {
            Stream.of(false, true).forEach(shared -> caches.put(new Setting(life, shared), new LinkedHashMap<>()));
        }
    }

    void add(Logged request) {
        String method = request.entry().method();
        Route route = finder.find(method, request.target()).orElse(null);
        Instant time = request.time();
        if (route == null || method.equals("OPTIONS")) {
            return;
        } else if (time == null) {
            withoutTime++;
        } else if (!request.entry().writes()) {
            hasFractions |= time.toEpochMilli() % 1000 != 0;
            hasQueries |= !request.lacksQuery();
            if (clients.size() < 2) {
                clients.add(request.client());
            }
            addRead(reads.computeIfAbsent(route.target(), unused -> new Reads(route)), request, time.toEpochMilli());
        } else if (request.status() / 100 != 4) {
            writes.merge(route.resource(), 1L, Long::sum);
        }
    }

    private void addRead(Reads read, Logged request, long millis) {
        read.count++;
        if (read.names.size() < MAX_NAMES
                || read.names.containsKey(request.entry().name())) {
            read.names.merge(request.entry().name(), 1L, Long::sum);
        }
        if (request.status() != 200 && request.status() != 304 && request.status() != 0) {
            return;
        }
        boolean keeps = request.entry().method().equals("GET") && request.status() != 304;
        if (keeps && read.samples.size() < SAMPLES) {
            read.samples.putIfAbsent(request.target(), request.entry());
        }
        Kept now = new Kept(millis, writes.getOrDefault(read.route.resource(), 0L));
        long anyones = hashOf(request.target());
        long own = hashOf(request.target() + " " + request.client());
        caches.forEach((setting, cache) -> {
            long key = setting.shared ? anyones : own;
            Kept kept = cache.get(key);
            if (kept != null && kept.writes == now.writes && isWithin(setting.life, kept, now)) {
                read.hits.merge(setting, 1L, Long::sum);
            } else if (keeps) {
                cache.remove(key);
                cache.put(key, now);
                forgetOld(cache, setting.life, now);
            }
        });
    }

    /** In either direction, since some logs have their newest line first, and none is quite in order. */
    private static boolean isWithin(Life life, Kept one, Kept other) {
        return Math.abs(one.millis - other.millis) < life.millis;
    }

    private static void forgetOld(Map<Long, Kept> cache, Life life, Kept now) {
        for (Iterator<Kept> oldest = cache.values().iterator();
                !isWithin(life, oldest.next(), now) || cache.size() > MAX_KEPT; ) {
            oldest.remove();
        }
    }

    private static long hashOf(String text) {
        return ByteBuffer.wrap(Sha256.create().digest(text.getBytes(UTF_8))).getLong();
    }
}
