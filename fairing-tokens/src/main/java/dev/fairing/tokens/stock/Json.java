package dev.fairing.tokens.stock;

import com.fasterxml.jackson.core.io.JsonStringEncoder;

/** The members by which requests and results show in HTTP, the change log and the command line. */
final class Json {
    private Json() {}

    static StringBuilder request(StringBuilder out, Command request) {
        out.append("\"type\":\"").append(request.operation().type).append('"');
        text(out, ",\"key\":\"", request.key());
        text(out, ",\"id\":\"", request.id());
        text(out, ",\"reservation\":\"", request.reservation());
        if (request.operation().hasQuantity()) {
            out.append(request.operation() == Operation.REGISTER ? ",\"count\":" : ",\"quantity\":")
                    .append(request.quantity());
        }
        return request.ttlMillis() > 0 ? out.append(",\"ttlMillis\":").append(request.ttlMillis()) : out;
    }

    static StringBuilder result(StringBuilder out, Answer result) {
        request(out, result.request())
                .append(",\"outcome\":\"")
                .append(result.outcome())
                .append("\",\"remaining\":")
                .append(result.remaining());
        text(out, ",\"message\":\"", result.message());
        return result.replayed() ? out.append(",\"replayed\":true") : out;
    }

    private static void text(StringBuilder out, String opening, String text) {
        if (!text.isEmpty()) {
            JsonStringEncoder.getInstance().quoteAsString(text, out.append(opening));
            out.append('"');
        }
    }
}
