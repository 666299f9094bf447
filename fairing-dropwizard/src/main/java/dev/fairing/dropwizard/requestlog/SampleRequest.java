package dev.fairing.dropwizard.requestlog;

import ch.qos.logback.access.common.spi.IAccessEvent;
import ch.qos.logback.core.Layout;
import dev.fairing.netty.accesslog.LineBuffer;
import dev.fairing.netty.accesslog.LineFormat;
import io.dropwizard.logging.json.AccessJsonLayoutBaseFactory;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;

/**
 * A made-up request that has everything which a JSON layout asks for. At start-up both Dropwizard's layout and Fairing's
 * write its line, and Fairing takes the appender over only if the two are the same.
 */
final class SampleRequest extends LoggedRequest {
    private static final long NOW = 1_700_000_000_123L;
    private static final String PATH = "/sample";
    private static final String QUERY = "?a=1&a=2";
    private static final String VALUE = "a \"sample\"\t\u00e9";

    private final Map<String, Object> answers = new HashMap<>();

    SampleRequest(AccessJsonLayoutBaseFactory settings) {
        this(fieldsOf(settings.getRequestHeaders()).put("User-Agent", VALUE), fieldsOf(settings.getResponseHeaders()));
    }

    private SampleRequest(HttpFields requestFields, HttpFields.Mutable responseFields) {
        super(
                answering(
                        Request.class,
                        Map.of(
                                "getMethod",
                                "GET",
                                "getHeaders",
                                requestFields,
                                "getHttpURI",
                                HttpURI.from("http://sample.test" + PATH + QUERY),
                                "getAttribute",
                                VALUE)),
                answering(Response.class, Map.of("getStatus", 201, "getHeaders", responseFields)),
                42,
                TimeUnit.MILLISECONDS.toNanos(7));
        answers.putAll(Map.of(
                "getTimeStamp", NOW,
                "getLocalPort", localPort(),
                "getContentLength", bodyBytes(),
                "getMethod", method(),
                "getProtocol", protocol(),
                "getRemoteAddr", remoteAddress(),
                "getRemoteHost", remoteAddress(),
                "getElapsedTime", TimeUnit.NANOSECONDS.toMillis(durationNanos()),
                "getStatusCode", status(),
                "getServerName", "sample.test"));
        answers.putAll(Map.of(
                "getRequestURI",
                PATH,
                "getQueryString",
                QUERY,
                "getRequestURL",
                "GET " + PATH + QUERY + " " + protocol(),
                "getRequestParameterMap",
                Map.of("a", new String[] {"1", "2"}),
                "getRequestHeader",
                VALUE,
                "getRequestHeaderMap",
                mapOf(requestFields),
                "getResponseHeaderMap",
                mapOf(responseFields),
                "getAttribute",
                VALUE));
    }

    boolean isWrittenAlike(Layout<IAccessEvent> layout, LineFormat format) {
        String stock = layout.doLayout(answering(IAccessEvent.class, answers));
        LineBuffer line = new LineBuffer(1024);
        format.write(this, NOW, line);
        return stock != null
                && line.view(0, line.size()).equals(ByteBuffer.wrap(stock.getBytes(Charset.defaultCharset())));
    }

    private static HttpFields.Mutable fieldsOf(Set<String> names) {
        HttpFields.Mutable fields = HttpFields.build();
        names.forEach(name -> fields.put(name, VALUE));
        return fields;
    }

    private static Map<String, String> mapOf(HttpFields fields) {
        Map<String, String> map = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        fields.forEach(field -> map.put(field.getName(), field.getValue()));
        return map;
    }

    /** An object whose methods give the answer that has their name, or null. */
    private static <T> T answering(Class<T> type, Map<String, ?> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> answers.get(method.getName())));
    }

    @Override
    public String remoteAddress() {
        return "192.0.2.7";
    }

    @Override
    public int localPort() {
        return 8080;
    }

    @Override
    public String protocol() {
        return "HTTP/1.1";
    }
}
