package dev.fairing.bench.resources;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Seeded pages of a shop's catalogue, with the ids, prices, dates and prose that keep real JSON from packing well. */
public final class Documents {
    /** The views of the benchmark, by their size in kB. */
    public static final List<Integer> SIZES = List.of(46, 400, 600, 1700);

    private static final List<String> WORDS =
            Pattern.compile("\\s+").splitAsStream("""
            the and with for of in a from your this made steel cotton oak leather glass wool linen compact classic light
            durable soft folding cordless handmade recycled waterproof kettle lamp chair jacket blanket shelf speaker
            bottle backpack mirror pan rug desk boots everyday kitchen garden travel office winter easy clean fits keeps
            includes designed finish warranty years care wash dry store warm cool quiet strong slim large small natural""").toList();

    private Documents() {}

    public static byte[] of(int kilobytes, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        StringBuilder json = new StringBuilder("{\"revision\":" + seed + ",\"products\":[");
        while (json.length() < kilobytes * 1000) {
            json.append(product(random)).append(',');
        }
        json.setLength(json.length() - 1);
        return json.append("]}").toString().getBytes(UTF_8);
    }

    private static String product(SplittableRandom random) {
        int id = random.nextInt(1_000_000, 10_000_000);
        String offers = IntStream.range(0, 1 + random.nextInt(4))
                .mapToObj(i -> offer(random, id, i))
                .collect(Collectors.joining(","));
        return ("{\"productId\":%s,\"name\":\"%s\",\"description\":\"%s\",\"categoryId\":%s,\"imageUrl\":\"/images/products/%1$s/main.jpg\","
                        + "\"reviews\":{\"averageRating\":%s,\"count\":%s},\"offers\":[%s]}")
                .formatted(
                        id,
                        prose(random, 3),
                        prose(random, 6 + random.nextInt(12)),
                        random.nextInt(200),
                        random.nextInt(25, 51) / 10.0,
                        random.nextInt(900),
                        offers);
    }

    private static String offer(SplittableRandom random, int product, int number) {
        return ("{\"sku\":\"%s-%s\",\"colour\":\"%s\",\"price\":{\"amount\":%s.99,\"currency\":\"EUR\",\"includesTax\":true},"
                        + "\"availability\":{\"status\":\"%s\",\"quantity\":%s},\"delivery\":{\"method\":\"%s\",\"earliestDate\":\"%s\",\"freeReturns\":%s}}")
                .formatted(
                        product,
                        number,
                        pick(random, "black", "white", "navy", "olive", "sand", "red"),
                        random.nextInt(5, 300),
                        pick(random, "IN_STOCK", "IN_STOCK", "LOW_STOCK", "BACKORDER"),
                        random.nextInt(80),
                        pick(random, "STANDARD", "STANDARD", "EXPRESS"),
                        LocalDate.of(2026, 3, 1).plusDays(random.nextInt(10)),
                        random.nextInt(5) > 0);
    }

    static String pick(SplittableRandom random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Earlier words are commoner, as in a language. */
    static String prose(SplittableRandom random, int words) {
        return random.doubles(words)
                .mapToObj(at -> WORDS.get((int) (at * at * WORDS.size())))
                .collect(Collectors.joining(" "));
    }
}
