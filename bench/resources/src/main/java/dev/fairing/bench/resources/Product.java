package dev.fairing.bench.resources;

import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;

/** A row of the database service's table. A hundred of them are about 40 kB of JSON. */
public record Product(
        int id,
        String reference,
        String name,
        String description,
        String status,
        int cents,
        int stock,
        double rating,
        String imageUrl,
        String updated) {
    /** The same products on every call, with ids from 1. */
    public static List<Product> first(int count) {
        SplittableRandom random = new SplittableRandom(1);
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> new Product(
                        id,
                        new UUID(random.nextLong(), random.nextLong()).toString(),
                        Documents.prose(random, 3),
                        Documents.prose(random, 18 + random.nextInt(18)),
                        Documents.pick(random, "IN_STOCK", "IN_STOCK", "LOW_STOCK", "BACKORDER"),
                        random.nextInt(500, 30_000),
                        random.nextInt(80),
                        random.nextInt(25, 51) / 10.0,
                        "/images/products/" + random.nextInt(1_000_000, 10_000_000) + "/main.jpg",
                        Instant.ofEpochSecond(1_770_000_000 + random.nextInt(10_000_000))
                                .toString()))
                .toList();
    }
}
