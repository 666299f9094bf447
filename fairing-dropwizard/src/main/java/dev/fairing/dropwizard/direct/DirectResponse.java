package dev.fairing.dropwizard.direct;

import dev.fairing.core.exchange.ResponseHead;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.internal.ResponseHttpFields;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * The response that Jetty's context writes to on the direct lane, and the record of what the short cut has sent without
 * it. The context's own lock orders the threads that use this.
 */
final class DirectResponse implements Response {
    private final DirectLane lane;
    private final DirectRequest request;

    private volatile @Nullable ResponseHttpFields fields;
    private @Nullable Supplier<HttpFields> trailers;
    private int status;
    private long bytesWritten;
    private long declaredLength = -1;
    private boolean ended;
    private volatile @Nullable Throwable headFailure;

    /** The head that the short cut has sent. */
    private @Nullable ResponseHead sent;

    private @Nullable DirectResponse replaced;

    DirectResponse(DirectLane lane, DirectRequest request) {
        this.lane = lane;
        this.request = request;
    }

    /** A committed response may not have, if its head turned out to be too large. */
    boolean hasReachedTransport() {
        return sent != null || request.wireStream().isCommitted();
    }

    /** An empty response for an error page, in the place of this one, which could not be sent. */
    DirectResponse replacement() {
        DirectResponse next = new DirectResponse(lane, request);
        next.replaced = this;
        return next;
    }

    /** The number for the request log. Like Jetty's, it leaves out the error page of a {@link #replacement}. */
    long bytesWritten() {
        return replaced == null ? bytesWritten : replaced.bytesWritten;
    }

    /** Notes a whole reply that is about to be sent past this response. */
    void sentWhole(ResponseHead head, long length) {
        declaredLength = length == 0 ? Math.max(0, head.declaredLength()) : length;
        sentUnmeasured(head, length);
    }

    /** The same, for one that has no Content-Length. */
    void sentUnmeasured(ResponseHead head, long length) {
        sent = head;
        status = head.status();
        bytesWritten = isHead() ? 0 : length;
        ended = true;
        ResponseHttpFields open = fields;
        if (open != null) {
            commit(open);
        }
    }

    private void commit(ResponseHttpFields headers) {
        if (declaredLength >= 0) {
            headers.put(HttpHeader.CONTENT_LENGTH, declaredLength);
        }
        headers.commit();
    }

    @Override
    public ResponseHttpFields getHeaders() {
        ResponseHttpFields made = fields;
        if (made == null) {
            made = sent == null ? firstFields() : fieldsOf(sent);
            fields = made;
        }
        return made;
    }

    private ResponseHttpFields firstFields() {
        ResponseHttpFields first = new ResponseHttpFields();
        lane.heads.addServersOwn(first);
        addDate(first);
        if (replaced == null) {
            first.add(request.replyFields());
        }
        return first;
    }

    private ResponseHttpFields fieldsOf(ResponseHead head) {
        ResponseHttpFields record = new ResponseHttpFields();
        for (int i = 0; i < head.size(); i++) {
            record.add(head.name(i), head.value(i));
        }
        addDate(record);
        commit(record);
        return record;
    }

    private void addDate(ResponseHttpFields headers) {
        if (lane.http.getSendDateHeader() && !headers.contains(HttpHeader.DATE)) {
            headers.add(lane.connector.getServer().getDateField());
        }
    }

    @Override
    public void write(boolean last, @Nullable ByteBuffer content, Callback callback) {
        ResponseHttpFields headers = getHeaders();
        int size = BufferUtil.length(content);
        if (!headers.isCommitted()) {
            declaredLength = headers.getLongField(HttpHeader.CONTENT_LENGTH);
        }
        long total = bytesWritten + size;
        if (breaksDeclaredLength(total, last)) {
            callback.failed(new IOException("written " + total + (total > declaredLength ? " > " : " < ")
                    + declaredLength + " content-length"));
        } else if (headFailure != null) {
            callback.failed(headFailure);
        } else if (ended && size > 0) {
            callback.failed(new IllegalStateException("last already written"));
        } else if (ended) {
            callback.succeeded();
        } else {
            bytesWritten = total;
            send(headers.isCommitted() ? null : headFor(headers, last), last, content, callback);
        }
    }

    /** Ends a reply that the context has left open. */
    void end(Callback callback) {
        declaredLength = getHeaders().getLongField(HttpHeader.CONTENT_LENGTH);
        if (breaksDeclaredLength(bytesWritten, true)) {
            callback.failed(new IOException("content-length " + declaredLength + " != " + bytesWritten + " written"));
        } else {
            write(true, null, callback);
        }
    }

    /** A reply to HEAD, and a 304, may declare the length of a body that they do not have. */
    private boolean breaksDeclaredLength(long total, boolean last) {
        return declaredLength >= 0
                && (total > declaredLength || (last && total < declaredLength))
                && !(total == 0 && (isHead() || status == HttpStatus.NOT_MODIFIED_304));
    }

    private boolean isHead() {
        return request.getMethod().equals("HEAD");
    }

    private MetaData.Response headFor(ResponseHttpFields headers, boolean whole) {
        status = status == 0 ? HttpStatus.OK_200 : status;
        if (whole && declaredLength < 0) {
            declaredLength = bytesWritten;
            headers.put(HttpHeader.CONTENT_LENGTH, declaredLength);
        }
        headers.commit();
        return new MetaData.Response(
                status,
                null,
                request.metaData().getHttpVersion(),
                headers.getMutableHttpFields(),
                declaredLength,
                trailers);
    }

    private void send(MetaData.@Nullable Response head, boolean last, @Nullable ByteBuffer content, Callback callback) {
        ended |= last;
        request.stream().send(request.metaData(), head, last, content, head == null ? callback : noteFailure(callback));
    }

    private Callback noteFailure(Callback callback) {
        return Callback.from(callback.getInvocationType(), callback::succeeded, cause -> {
            headFailure = hasReachedTransport() ? null : cause;
            callback.failed(cause);
        });
    }

    /** Why the head could not be sent, if it could not. */
    @Nullable
    Throwable headFailure() {
        return headFailure;
    }

    @Override
    public Request getRequest() {
        return request;
    }

    @Override
    public int getStatus() {
        return status;
    }

    @Override
    public void setStatus(int code) {
        if (code < 100 || code > 999) {
            throw new IllegalArgumentException();
        }
        if (!isCommitted()) {
            status = code;
        }
    }

    @Override
    public @Nullable Supplier<HttpFields> getTrailersSupplier() {
        return trailers;
    }

    @Override
    public void setTrailersSupplier(Supplier<HttpFields> supplier) {
        trailers = supplier;
    }

    @Override
    public boolean isCommitted() {
        ResponseHttpFields made = fields;
        return sent != null || (made != null && made.isCommitted());
    }

    @Override
    public boolean hasLastWrite() {
        return ended;
    }

    @Override
    public boolean isCompletedSuccessfully() {
        return ended && hasReachedTransport();
    }

    @Override
    public void reset() {
        if (isCommitted()) {
            throw new IllegalStateException("response committed");
        }
        status = 0;
        trailers = null;
        getHeaders().clear();
    }

    @Override
    public CompletableFuture<@Nullable Void> writeInterim(int interimStatus, HttpFields headers) {
        if (!HttpStatus.isInterim(interimStatus)) {
            return CompletableFuture.failedFuture(
                    new IllegalArgumentException("Invalid interim status code: " + interimStatus));
        }
        if (isCommitted()) {
            return CompletableFuture.failedFuture(new IllegalStateException("Committed"));
        }
        MetaData.Response head =
                new MetaData.Response(interimStatus, null, request.metaData().getHttpVersion(), headers);
        return Callback.Completable.with(done -> request.stream().send(request.metaData(), head, false, null, done));
    }
}
