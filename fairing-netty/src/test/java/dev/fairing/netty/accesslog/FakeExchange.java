package dev.fairing.netty.accesslog;

import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.core.exchange.RouteName;
import java.util.Map;
import java.util.TreeMap;

/** A finished request whose parts a test sets directly. */
class FakeExchange implements FinishedExchange {
    final Map<String, String> requestHeaders = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    final Map<String, String> responseHeaders = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    String method = "GET";
    String target;
    String user;
    RouteName route;
    long bodyBytes = 32;

    FakeExchange(String target) {
        this.target = target;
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
    public String method() {
        return method;
    }

    @Override
    public String target() {
        return target;
    }

    @Override
    public String protocol() {
        return "HTTP/1.1";
    }

    @Override
    public String requestHeader(String name) {
        return requestHeaders.get(name);
    }

    @Override
    public String responseHeader(String name) {
        return responseHeaders.get(name);
    }

    @Override
    public String user() {
        return user;
    }

    @Override
    public RouteName route() {
        return route;
    }

    @Override
    public int status() {
        return 200;
    }

    @Override
    public long bodyBytes() {
        return bodyBytes;
    }

    @Override
    public long startMillis() {
        return 0;
    }

    @Override
    public long durationNanos() {
        return 2_345_678_901L;
    }
}
