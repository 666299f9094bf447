package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.bench.resources.Setup;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Objects;
import java.util.zip.GZIPInputStream;

/** Sends the harness's own requests. HttpURLConnection loads fast enough not to colour the time to first reply. */
record Client(int port) {
    private static final int TIMEOUT_MILLIS = 120_000;

    String url(String target) {
        return "http://" + Setup.HOST + ":" + port + target;
    }

    Call.Reply send(Call call) throws IOException {
        HttpURLConnection connection = open(call.target());
        call.headers().forEach(connection::setRequestProperty);
        if (!call.body().isEmpty()) {
            byte[] body = call.body().getBytes(UTF_8);
            try (OutputStream out = post(connection, "application/json", body.length)) {
                out.write(body);
            }
        }
        return reply(connection);
    }

    HttpURLConnection open(String target) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(url(target)).toURL().openConnection(Proxy.NO_PROXY);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Accept", "*/*");
        return connection;
    }

    static OutputStream post(HttpURLConnection connection, String contentType, long length) throws IOException {
        connection.setDoOutput(true);
        connection.setRequestProperty("Content-Type", contentType);
        connection.setFixedLengthStreamingMode(length);
        return connection.getOutputStream();
    }

    static Call.Reply reply(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            boolean packed = "gzip".equals(connection.getContentEncoding());
            String body = in == null ? "" : new String((packed ? new GZIPInputStream(in) : in).readAllBytes(), UTF_8);
            return new Call.Reply(status, Objects.requireNonNullElse(connection.getContentType(), ""), body);
        }
    }
}
