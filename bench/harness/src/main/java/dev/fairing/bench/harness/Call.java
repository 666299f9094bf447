package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.bench.resources.Deployment;
import dev.fairing.bench.resources.Setup;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A request and its right reply: a JSON object whose first field, {@code id}, counts the calls to that path.
 *
 * @param body JSON to post, or empty for a GET
 * @param fields the rest of the reply, after the id
 * @param headers beyond those that every request has
 * @param invalid a request that a server with validation on must refuse
 */
record Call(
        String target,
        String body,
        String fields,
        Map<String, String> headers,
        @Nullable Call invalid) {
    private static final Pattern REPLY = Pattern.compile("\\{\"id\":(\\d{1,18}),(.*)}");

    record Reply(int status, String contentType, String body) {}

    static Call get(String target, String fields) {
        return new Call(target, "", fields, Map.of(), null);
    }

    static Call post(String target, String body, String fields) {
        return new Call(target, body, fields, Map.of(), null);
    }

    Call refusing(Call invalidCall) {
        return new Call(target, body, fields, headers, invalidCall);
    }

    Call loggedIn() {
        String login = Base64.getEncoder().encodeToString(("ada:" + Setup.PASSWORD).getBytes(UTF_8));
        return new Call(target, body, fields, Map.of("Authorization", "Basic " + login), invalid);
    }

    /** As a page of another origin sends it. */
    Call fromTheShop() {
        return new Call(
                target,
                body,
                fields,
                Map.of("Authorization", "Bearer " + Deployment.TOKEN, "Origin", Deployment.ORIGIN),
                invalid);
    }

    Call with(String header, String value) {
        Map<String, String> all = new HashMap<>(headers);
        all.put(header, value);
        return new Call(target, body, fields, Map.copyOf(all), invalid);
    }

    String path() {
        return target.split("\\?", 2)[0];
    }

    /** Checks the status, content type and body, and returns the id. */
    long idOf(Reply reply, String server) {
        Matcher matcher = REPLY.matcher(reply.body());
        if (reply.status() != 200
                || !reply.contentType().split(";", 2)[0].equals("application/json")
                || !matcher.matches()
                || !matcher.group(2).equals(fields)) {
            throw new BenchFailure("%s answered %s with %s. Expected 200, application/json and {\"id\":N,%s}."
                    .formatted(server, target, reply, fields));
        }
        return Long.parseLong(matcher.group(1));
    }
}
