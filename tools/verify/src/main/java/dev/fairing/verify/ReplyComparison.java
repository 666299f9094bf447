package dev.fairing.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairing.requests.Request;
import dev.fairing.requests.client.Body;
import dev.fairing.requests.client.Reply;
import dev.fairing.shaded.io.netty.buffer.ByteBufUtil;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the candidate's reply to one request with one or more of the baseline's. */
final class ReplyComparison {
    /** The date, the headers that concern only one connection, and the one that says that a body is chunked. */
    private static final Set<String> NEVER_COMPARED = Set.of(
            "date",
            "connection",
            "keep-alive",
            "proxy-connection",
            "proxy-authenticate",
            "proxy-authorization",
            "te",
            "trailer",
            "upgrade",
            "transfer-encoding");

    private final Judge judge;

    private ReplyComparison(Judge judge) {
        this.judge = judge;
    }

    static Judge of(List<Reply> baselines, Reply candidate, Judge.Rules rules) {
        ReplyComparison comparison = new ReplyComparison(new Judge(rules));
        comparison.compare(baselines, candidate);
        return comparison.judge;
    }

    /** Content-Length only frames a body. In a reply to HEAD it is what the client has asked for. */
    static Reply asCompared(Request request, Reply reply) {
        Map<String, List<String>> headers = new TreeMap<>(reply.headers());
        if (!request.method().equals("HEAD")) {
            headers.remove("content-length");
        }
        return new Reply(reply.status(), headers, reply.body(), reply.failure());
    }

    /** Such as "200", or why there was no whole reply. */
    static String outcome(Reply reply) {
        if (reply.failure() == null || reply.failure().equals(Reply.ENDLESS)) {
            return Integer.toString(reply.status());
        }
        return reply.status() == 0 ? reply.failure() : reply.status() + ", and then " + reply.failure();
    }

    private void compare(List<Reply> all, Reply candidate) {
        String first = outcome(all.get(0));
        String outcome = outcome(candidate);
        List<Reply> baselines =
                all.stream().filter(reply -> outcome(reply).equals(outcome)).toList();
        if (baselines.isEmpty()) {
            judge.differ("status", "differs: " + first + " against " + outcome, first, outcome);
            return;
        }
        if (baselines.size() < all.size()) {
            judge.ignore(
                    "status",
                    Judge.NOISE,
                    all.stream().map(ReplyComparison::outcome).distinct().collect(Collectors.joining(" or ")),
                    outcome);
        }
        compareHeaders(baselines, candidate);
        compareBodies(baselines, candidate);
    }

    private void compareHeaders(List<Reply> baselines, Reply candidate) {
        Set<String> names = new TreeSet<>(candidate.headers().keySet());
        baselines.forEach(reply -> names.addAll(reply.headers().keySet()));
        names.removeAll(NEVER_COMPARED);
        for (String name : names) {
            String place = "header " + name;
            List<String> values = baselines.stream()
                    .flatMap(reply -> value(reply, name).stream())
                    .toList();
            Optional<String> other = value(candidate, name);
            String shown = values.isEmpty() ? Judge.ABSENT : values.get(0);
            if (Stream.of(baselines.get(0), candidate)
                            .allMatch(reply -> isForOneHop(reply, name)
                                    || reply.header(name).isEmpty())
                    && (isForOneHop(candidate, name) || isForOneHop(baselines.get(0), name))) {
                judge.ignore(place, "the Connection header names it", shown, other.orElse(Judge.ABSENT));
            } else if (other.isPresent() && !values.isEmpty()) {
                judge.compare(place, values, other.get());
            } else if (other.isPresent()) {
                judge.differ(place, "is extra", shown, other.get());
            } else if (values.size() == baselines.size()) {
                judge.differ(place, "is missing", shown, Judge.ABSENT);
            } else {
                judge.ignore(place, "its presence " + Judge.NOISE, shown, Judge.ABSENT);
            }
        }
    }

    private static boolean isForOneHop(Reply reply, String name) {
        return reply.header("Connection").stream()
                .flatMap(value -> Stream.of(value.split(",", -1)))
                .anyMatch(named -> named.strip().equalsIgnoreCase(name));
    }

    /** Several lines of one name mean the same as one with commas. Cookies are the exception. Their order is free, except that the last of one name wins. */
    private static Optional<String> value(Reply reply, String name) {
        List<String> lines = reply.header(name);
        if (lines.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                name.equals("set-cookie")
                        ? lines.stream()
                                .sorted(Comparator.comparing(cookie -> cookie.split("=", 2)[0]))
                                .collect(Collectors.joining("\n"))
                        : String.join(", ", lines));
    }

    private void compareBodies(List<Reply> baselines, Reply candidate) {
        Reply first = baselines.get(0);
        if (trouble(first) != null || trouble(candidate) != null) {
            String own = requireNonNullElse(trouble(first), "a whole body");
            String other = requireNonNullElse(trouble(candidate), "a whole body");
            if (own.equals(other)) {
                judge.ignore("body", "both have " + own, own, other);
            } else {
                judge.differ("body", "is not whole", own, other);
            }
            return;
        }
        List<Body.Decoded> bodies = baselines.stream()
                .filter(reply -> trouble(reply) == null)
                .map(Reply::body)
                .toList();
        Body.Decoded body = candidate.body();
        if (bodies.stream().allMatch(each -> identical(each, body))) {
            return;
        }
        if (Stream.concat(bodies.stream(), Stream.of(body))
                .allMatch(each -> each.digestOfRest().isEmpty())) {
            compareContents(bodies.stream().map(Body.Decoded::bytes).toList(), body.bytes());
        } else if (bodies.stream().allMatch(each -> identical(each, first.body()))) {
            judge.differ(
                    "body",
                    "differs byte for byte, which is how more than 16 MiB are compared",
                    first.body().length() + " bytes",
                    body.length() + " bytes");
        } else {
            judge.ignore(
                    "body",
                    "it is over 16 MiB, and " + Judge.NOISE,
                    first.body().length() + " bytes",
                    body.length() + " bytes");
        }
    }

    private static @Nullable String trouble(Reply reply) {
        return reply.failure() != null ? reply.failure() : reply.body().problem();
    }

    private static boolean identical(Body.Decoded one, Body.Decoded other) {
        return Arrays.equals(one.bytes(), other.bytes()) && one.digestOfRest().equals(other.digestOfRest());
    }

    private void compareContents(List<byte[]> baselines, byte[] candidate) {
        JsonNode tree = JsonComparison.parse(candidate);
        List<JsonNode> trees = baselines.stream()
                .map(JsonComparison::parse)
                .filter(Objects::nonNull)
                .toList();
        if (tree != null && trees.size() == baselines.size()) {
            new JsonComparison(judge).compare("$", trees, tree);
            return;
        }
        if (tree == null ? trees.size() == baselines.size() : trees.isEmpty()) {
            String other = "no JSON in UTF-8, or JSON with a key twice";
            judge.differ("body", Judge.DIFFERS, tree == null ? "JSON" : other, tree == null ? other : "JSON");
            return;
        }
        // Decoding other bytes as UTF-8 would make different ones look alike.
        Charset charset = Stream.concat(baselines.stream(), Stream.of(candidate))
                        .allMatch(bytes -> ByteBufUtil.isText(Unpooled.wrappedBuffer(bytes), UTF_8))
                ? UTF_8
                : ISO_8859_1;
        judge.compare(
                "body",
                baselines.stream().map(bytes -> new String(bytes, charset)).toList(),
                new String(candidate, charset));
    }
}
