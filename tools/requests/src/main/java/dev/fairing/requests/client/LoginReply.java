package dev.fairing.requests.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Login;
import dev.fairing.requests.address.Url;
import dev.fairing.shaded.io.netty.handler.codec.http.cookie.ClientCookieDecoder;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Takes the values from the reply to a login. No message shows the reply's body, which may hold secrets. */
final class LoginReply {
    private static final ObjectMapper JSON = new ObjectMapper();

    private LoginReply() {}

    static Map<String, String> read(Login login, Url server, Reply reply) {
        String fault = reply.failure() != null
                ? reply.failure()
                : login.entry().check().fault(reply.status(), reply.body()::bytes);
        if (fault != null) {
            throw new ToolException("The login at " + server + " failed: " + fault + ".");
        }
        Map<String, String> values = new HashMap<>();
        login.take()
                .forEach((name, place) -> values.put(
                        name,
                        find(place, reply)
                                .filter(value -> !value.isEmpty())
                                .orElseThrow(() -> new ToolException("The reply to the login at " + server + " has no "
                                        + place.asWritten() + "."))));
        return values;
    }

    private static Optional<String> find(Login.Place place, Reply reply) {
        return switch (place.part()) {
            case HEADER -> reply.header(place.name()).stream().findFirst();
            case COOKIE ->
                reply.header("Set-Cookie").stream()
                        .map(ClientCookieDecoder.LAX::decode)
                        .filter(cookie -> cookie != null && cookie.name().equals(place.name()))
                        .map(cookie -> cookie.value())
                        .findFirst();
            case BODY -> place.name().isEmpty() ? Optional.of(reply.text().strip()) : field(reply, place.name());
        };
    }

    private static Optional<String> field(Reply reply, String pointer) {
        try {
            return Optional.of(JSON.readTree(reply.body().bytes()).at(pointer))
                    .filter(value -> !value.isNull())
                    .map(JsonNode::asText);
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }
}
