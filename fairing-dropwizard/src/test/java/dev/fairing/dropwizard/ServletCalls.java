package dev.fairing.dropwizard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A servlet filter that makes a random sequence of calls on the request and the response, before and after the rest of
 * the chain, and writes down what each returns or throws. The request's X-Seed header decides the sequence.
 */
final class ServletCalls extends HttpFilter {
    private interface Call {
        @Nullable
        Object make(HttpServletRequest request, HttpServletResponse response, Random random) throws Exception;
    }

    private interface Action {
        void take(HttpServletRequest request, HttpServletResponse response, Random random) throws Exception;
    }

    private static final Map<String, Call> CALLS = new LinkedHashMap<>();
    private static final List<String> HEADERS =
            List.of("X-A", "x-a", "Vary", "Content-Type", "Cache-Control", "ETag", "Server", "Accept", "Cookie");
    private static final List<String> TYPES =
            List.of("text/plain", "text/html", "application/json", "text/x; charset=UTF-16", "image/png");

    static {
        CALLS.put("line", (q, r, x) -> List.of(q.getMethod(), q.getRequestURI(), q.getRequestURL(), q.getProtocol()));
        CALLS.put(
                "paths",
                (q, r, x) ->
                        Arrays.asList(q.getContextPath(), q.getServletPath(), q.getPathInfo(), q.getQueryString()));
        CALLS.put("server", (q, r, x) -> List.of(q.getScheme(), q.getServerName(), q.getServerPort(), q.isSecure()));
        CALLS.put(
                "addresses",
                (q, r, x) -> List.of(q.getRemoteAddr(), q.getRemoteHost(), q.getLocalAddr(), q.getLocalName()));
        CALLS.put("headerNames", (q, r, x) -> Collections.list(q.getHeaderNames()));
        CALLS.put("headers", (q, r, x) -> Collections.list(q.getHeaders(pick(x, HEADERS))));
        CALLS.put("dateHeader", (q, r, x) -> q.getDateHeader(pick(x, List.of("If-Modified-Since", "X-A"))));
        CALLS.put(
                "content",
                (q, r, x) -> Arrays.asList(q.getContentType(), q.getContentLengthLong(), q.getCharacterEncoding()));
        CALLS.put(
                "cookies",
                (q, r, x) -> q.getCookies() == null
                        ? null
                        : Arrays.stream(q.getCookies())
                                .map(c -> c.getName() + "=" + c.getValue())
                                .toList());
        CALLS.put("locales", (q, r, x) -> Collections.list(q.getLocales()));
        CALLS.put(
                "parameters",
                (q, r, x) -> Arrays.toString(q.getParameterValues("a"))
                        + new TreeSet<>(q.getParameterMap().keySet()));
        CALLS.put(
                "attributes",
                (q, r, x) -> new TreeSet<>(Collections.list(q.getAttributeNames())) + " " + q.getAttribute("a"));
        CALLS.put("user", (q, r, x) -> Arrays.asList(q.getRemoteUser(), q.getAuthType(), q.isUserInRole("admin")));
        CALLS.put("session", (q, r, x) -> q.getSession(x.nextBoolean()));
        CALLS.put(
                "dispatch",
                (q, r, x) -> List.of(
                        q.getDispatcherType(),
                        q.isAsyncSupported(),
                        q.getHttpServletMapping().getPattern()));
        CALLS.put("read", (q, r, x) -> new String(q.getInputStream().readNBytes(x.nextInt(6)), ISO_8859_1));
        CALLS.put("readLine", (q, r, x) -> q.getReader().readLine());
        CALLS.put(
                "state",
                (q, r, x) ->
                        Arrays.asList(r.getStatus(), r.isCommitted(), r.getContentType(), r.getCharacterEncoding()));
        CALLS.put("replyHeaderNames", (q, r, x) -> r.getHeaderNames());
        CALLS.put("replyHeaders", (q, r, x) -> r.getHeaders(pick(x, HEADERS)));
        CALLS.put("buffer", (q, r, x) -> r.getBufferSize() + " " + r.encodeURL("/a") + " " + r.getLocale());
        act("setAttribute", (q, r, x) -> q.setAttribute("a", x.nextBoolean() ? x.nextInt(9) : null));
        act("setRequestEncoding", (q, r, x) -> q.setCharacterEncoding(pick(x, List.of("UTF-8", "none"))));
        act("setHeader", (q, r, x) -> r.setHeader(pick(x, HEADERS), x.nextInt(4) == 0 ? null : pick(x, TYPES)));
        act("addHeader", (q, r, x) -> r.addHeader(pick(x, HEADERS), pick(x, TYPES)));
        act("setDateHeader", (q, r, x) -> r.setDateHeader("Last-Modified", x.nextInt()));
        act("addCookie", (q, r, x) -> r.addCookie(new Cookie("c", pick(x, List.of("v", "not valid")))));
        act("setStatus", (q, r, x) -> r.setStatus(pick(x, List.of(200, 201, 404, 503, 7))));
        act("setContentType", (q, r, x) -> r.setContentType(pick(x, TYPES)));
        act("setEncoding", (q, r, x) -> r.setCharacterEncoding(pick(x, List.of("UTF-8", "ISO-8859-1"))));
        act("setLocale", (q, r, x) -> r.setLocale(Locale.GERMANY));
        // Stock Dropwizard leaves the client waiting for ever if a 204 declares a body.
        act(
                "setLength",
                (q, r, x) -> r.setContentLength(
                        pick(x, q.getRequestURI().endsWith("empty") ? List.of(-1, 0) : List.of(-1, 0, 3, 300))));
        act("setBufferSize", (q, r, x) -> r.setBufferSize(pick(x, List.of(4, 100_000))));
        act("write", (q, r, x) -> r.getOutputStream().print("w".repeat(pick(x, List.of(0, 3, 300, 40_000)))));
        act("print", (q, r, x) -> r.getWriter().print("é".repeat(pick(x, List.of(3, 300)))));
        act("flush", (q, r, x) -> r.flushBuffer());
        act("close", (q, r, x) -> r.getOutputStream().close());
        act("reset", (q, r, x) -> r.reset());
        act("resetBuffer", (q, r, x) -> r.resetBuffer());
        act("sendError", (q, r, x) -> r.sendError(pick(x, List.of(401, 403, 500)), x.nextBoolean() ? "<why>" : null));
        act(
                "sendRedirect",
                (q, r, x) -> r.sendRedirect(pick(x, List.of("next?a", "/login", "http://other.test/", "../../.."))));
        act(
                "forward",
                (q, r, x) -> q.getRequestDispatcher("/target/text?a=forwarded").forward(q, r));
    }

    private final Map<String, List<String>> transcripts = new ConcurrentHashMap<>();

    private static void act(String name, Action action) {
        CALLS.put(name, (request, response, random) -> {
            action.take(request, response, random);
            return "done";
        });
    }

    private static <T> T pick(Random random, List<T> from) {
        return from.get(random.nextInt(from.size()));
    }

    /** Null until the filter has finished with that request. */
    @Nullable
    List<String> transcriptOf(long seed) {
        return transcripts.get(Long.toString(seed));
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException {
        String seed = request.getHeader("X-Seed");
        Random random = new Random(Long.parseLong(seed));
        List<String> seen = new ArrayList<>();
        try {
            makeCalls(request, response, random, seen);
            int course = random.nextInt(10);
            if (course == 0) {
                throw new ServletException("The filter has failed");
            } else if (course == 1) {
                AsyncContext later = request.startAsync();
                makeCalls(request, response, random, seen);
                later.complete();
            } else if (course > 2) {
                passOn(request, response, chain, course == 3, seen);
                makeCalls(request, response, random, seen);
            }
        } finally {
            transcripts.put(seed, seen);
        }
    }

    private static void passOn(
            HttpServletRequest request,
            HttpServletResponse response,
            FilterChain chain,
            boolean wrap,
            List<String> seen) {
        try {
            chain.doFilter(
                    wrap ? new HttpServletRequestWrapper(request) : request,
                    wrap ? new HttpServletResponseWrapper(response) : response);
            seen.add("the chain returned");
        } catch (IOException | ServletException | RuntimeException e) {
            seen.add("the chain threw " + e.getClass().getSimpleName());
        }
    }

    private static void makeCalls(
            HttpServletRequest request, HttpServletResponse response, Random random, List<String> seen) {
        List<String> names = List.copyOf(CALLS.keySet());
        for (int left = random.nextInt(6); left > 0; left--) {
            String name = pick(random, names);
            try {
                seen.add(name + ": " + CALLS.get(name).make(request, response, random));
            } catch (Exception e) {
                seen.add(name + " threw " + e.getClass().getSimpleName());
            }
        }
    }
}
