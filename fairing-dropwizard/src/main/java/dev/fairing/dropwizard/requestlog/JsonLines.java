package dev.fairing.dropwizard.requestlog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import ch.qos.logback.access.common.spi.IAccessEvent;
import ch.qos.logback.core.Layout;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.netty.accesslog.LineBuffer;
import dev.fairing.netty.accesslog.LineFormat;
import io.dropwizard.jackson.Jackson;
import io.dropwizard.logging.common.AbstractAppenderFactory;
import io.dropwizard.logging.json.AccessAttribute;
import io.dropwizard.logging.json.AccessJsonLayoutBaseFactory;
import io.dropwizard.logging.json.layout.TimestampFormatter;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;

/**
 * The lines of Dropwizard's {@code access-json} layout, byte for byte. The layout fills a map and serializes it for each
 * request; here the fields, their order and their names are settled once.
 */
final class JsonLines implements LineFormat {
    private static final byte[] LINE_END = ("}" + System.lineSeparator()).getBytes(US_ASCII);
    private static final String ABSENT = "-";

    /** Writes the value of one field. Returns false, with nothing written, if the line leaves the field out. */
    private interface Value {
        boolean write(FinishedExchange exchange, long nowMillis, LineBuffer out);
    }

    private final AccessJsonLayoutBaseFactory settings;
    private final Map<String, Value> fields = new LinkedHashMap<>();
    private final List<byte[]> keys = new ArrayList<>();
    private final List<Value> values = new ArrayList<>();
    private final TimestampFormatter timestamps;
    private boolean namesClash;
    private long stampedMillis = -1;
    private byte[] stamp = {};

    /**
     * Returns null if the settings ask for something that only the layout itself can write.
     *
     * @param layout what Dropwizard has built from the same settings
     */
    static @Nullable LineFormat of(AbstractAppenderFactory<IAccessEvent> appender, Layout<IAccessEvent> layout) {
        if (!(appender.getLayout() instanceof AccessJsonLayoutBaseFactory settings)
                || settings.getIncludes().contains(AccessAttribute.REQUEST_CONTENT)
                || settings.getIncludes().contains(AccessAttribute.RESPONSE_CONTENT)) {
            return null;
        }
        JsonLines lines = new JsonLines(settings, appender.getTimeZone());
        // The sample also finds pretty printing, a missing line end, and a version of the layout that has changed.
        return !lines.namesClash && new SampleRequest(settings).isWrittenAlike(layout, lines) ? lines : null;
    }

    private JsonLines(AccessJsonLayoutBaseFactory settings, TimeZone zone) {
        this.settings = settings;
        this.timestamps = new TimestampFormatter(settings.getTimestampFormat(), zone.toZoneId());
        add("timestamp", includes(AccessAttribute.TIMESTAMP) ? this::timestamp : (exchange, now, out) -> false);
        number("port", AccessAttribute.LOCAL_PORT, FinishedExchange::localPort);
        number("contentLength", AccessAttribute.CONTENT_LENGTH, FinishedExchange::bodyBytes);
        text("method", AccessAttribute.METHOD, FinishedExchange::method);
        text("protocol", AccessAttribute.PROTOCOL, FinishedExchange::protocol);
        text("remoteAddress", AccessAttribute.REMOTE_ADDRESS, FinishedExchange::remoteAddress);
        headers("headers", settings.getRequestHeaders(), LoggedRequest::requestFields);
        object("params", includes(AccessAttribute.REQUEST_PARAMETERS), JsonLines::parametersOf);
        number("requestTime", AccessAttribute.REQUEST_TIME, exchange -> exchange.durationNanos() / 1_000_000);
        text("uri", AccessAttribute.REQUEST_URI, JsonLines::pathOf);
        text("url", AccessAttribute.REQUEST_URL, e -> e.method() + " " + e.target() + " " + e.protocol());
        text("pathQuery", AccessAttribute.PATH_QUERY, FinishedExchange::target);
        text("remoteHost", AccessAttribute.REMOTE_HOST, FinishedExchange::remoteAddress);
        headers("responseHeaders", settings.getResponseHeaders(), LoggedRequest::responseFields);
        text("serverName", AccessAttribute.SERVER_NAME, e -> e instanceof LoggedRequest r ? r.serverName() : null);
        number("status", AccessAttribute.STATUS_CODE, FinishedExchange::status);
        text(
                "userAgent",
                AccessAttribute.USER_AGENT,
                e -> Objects.requireNonNullElse(e.requestHeader("User-Agent"), ABSENT));
        Set<String> attributes = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        attributes.addAll(settings.getRequestAttributes());
        object("requestAttributes", !attributes.isEmpty(), request -> attributesOf(request, attributes));
        new HashMap<>(settings.getAdditionalFields()).forEach(this::constant);
        fields.forEach((name, value) -> {
            keys.add(encode(quote(name) + ":"));
            values.add(value);
        });
    }

    private boolean includes(AccessAttribute attribute) {
        return settings.getIncludes().contains(attribute);
    }

    private void add(String name, Value value) {
        namesClash |= fields.put(settings.getCustomFieldNames().getOrDefault(name, name), value) != null;
    }

    private void number(String name, AccessAttribute attribute, ToLongFunction<FinishedExchange> source) {
        if (includes(attribute)) {
            add(name, (exchange, now, out) -> {
                out.putCount(Math.max(0, source.applyAsLong(exchange)));
                return true;
            });
        }
    }

    private void text(String name, AccessAttribute attribute, Function<FinishedExchange, @Nullable String> source) {
        if (includes(attribute)) {
            add(name, (exchange, now, out) -> {
                String text = source.apply(exchange);
                if (text != null) {
                    putText(text, out);
                }
                return text != null;
            });
        }
    }

    private void headers(String name, Set<String> chosen, Function<LoggedRequest, HttpFields> source) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(chosen);
        object(name, !names.isEmpty(), request -> headersOf(source.apply(request), names));
    }

    /** A request that Netty has refused has none of these. */
    private void object(String name, boolean included, Function<LoggedRequest, Map<String, ?>> source) {
        if (included) {
            add(name, (exchange, now, out) -> {
                Map<String, ?> members = exchange instanceof LoggedRequest request ? source.apply(request) : Map.of();
                if (!members.isEmpty()) {
                    putObject(members, out);
                }
                return !members.isEmpty();
            });
        }
    }

    /** An added field takes the place of a field of the same name. */
    private void constant(String name, @Nullable Object value) {
        try {
            byte[] json = encode(
                    value instanceof String text
                            ? quote(text)
                            : Jackson.newObjectMapper().writeValueAsString(value));
            fields.put(name, (exchange, now, out) -> {
                out.put(json);
                return true;
            });
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("The additional field " + name + " cannot be written as JSON", e);
        }
    }

    private boolean timestamp(FinishedExchange exchange, long nowMillis, LineBuffer out) {
        if (nowMillis != stampedMillis) {
            Object value = timestamps.format(nowMillis);
            stamp = encode(value instanceof String text ? quote(text) : value.toString());
            stampedMillis = nowMillis;
        }
        out.put(stamp);
        return true;
    }

    @Override
    public void write(FinishedExchange exchange, long nowMillis, LineBuffer out) {
        out.put('{');
        int first = out.size();
        for (int i = 0; i < keys.size(); i++) {
            int before = out.size();
            if (before > first) {
                out.put(',');
            }
            out.put(keys.get(i));
            if (!values.get(i).write(exchange, nowMillis, out)) {
                out.truncate(before);
            }
        }
        out.put(LINE_END);
    }

    private static String pathOf(FinishedExchange exchange) {
        String target = exchange.target();
        int mark = target.indexOf('?');
        return mark < 0 ? target : target.substring(0, mark);
    }

    // The layout writes the members of each object in the order of a HashMap, so these make one in the same way.

    private static Map<String, ?> headersOf(HttpFields fields, Set<String> chosen) {
        Map<String, String> found = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (HttpField field : fields) {
            if (chosen.contains(field.getName())) {
                found.merge(field.getName(), field.getValue(), (earlier, later) -> earlier + "," + later);
            }
        }
        Map<String, String> ordered = new HashMap<>();
        found.forEach(ordered::put);
        return ordered;
    }

    private static Map<String, ?> parametersOf(LoggedRequest request) {
        Map<String, List<String>> parameters = new HashMap<>();
        request.queryParameters().forEach(field -> parameters.put(field.getName(), field.getValues()));
        return parameters;
    }

    private static Map<String, ?> attributesOf(LoggedRequest request, Set<String> names) {
        Map<String, String> found = new HashMap<>();
        names.forEach(name ->
                found.put(name, request.attribute(name) instanceof Serializable value ? value.toString() : ABSENT));
        return found;
    }

    /** @param members strings, or lists of them */
    private static void putObject(Map<String, ?> members, LineBuffer out) {
        char before = '{';
        for (Map.Entry<String, ?> member : members.entrySet()) {
            out.put(before);
            before = ',';
            putText(member.getKey(), out);
            out.put(':');
            if (member.getValue() instanceof List<?> list) {
                out.put(encode(
                        list.stream().map(each -> quote((String) each)).collect(Collectors.joining(",", "[", "]"))));
            } else {
                putText((String) member.getValue(), out);
            }
        }
        out.put('}');
    }

    private static void putText(String text, LineBuffer out) {
        if (!out.putQuotedIfPlain(text)) {
            out.put(encode(quote(text)));
        }
    }

    private static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }

    /** Dropwizard leaves Logback's encoder at the JVM's own character set. */
    private static byte[] encode(String json) {
        return json.getBytes(Charset.defaultCharset());
    }
}
