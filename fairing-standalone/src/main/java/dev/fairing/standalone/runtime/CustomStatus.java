package dev.fairing.standalone.runtime;

import jakarta.ws.rs.core.Response.Status;
import jakarta.ws.rs.core.Response.StatusType;
import org.jspecify.annotations.Nullable;

/** A code or a reason phrase that {@link Status} lacks. */
record CustomStatus(int code, String reason) implements StatusType {
    // Status.fromStatusCode copies and scans every constant on each call.
    private static final @Nullable Status[] STANDARD = new Status[600];

    static {
        for (Status status : Status.values()) {
            STANDARD[status.getStatusCode()] = status;
        }
    }

    /** The standard constant where one fits. A null reason means the usual one. */
    static StatusType of(int code, @Nullable String reason) {
        checkCode(code);
        Status standard = STANDARD[code];
        if (standard != null && (reason == null || reason.equals(standard.getReasonPhrase()))) {
            return standard;
        }
        return new CustomStatus(code, reason == null ? "" : reason);
    }

    static void checkCode(int code) {
        if (code < 100 || code > 599) {
            throw new IllegalArgumentException("A status must be from 100 to 599, not " + code);
        }
    }

    @Override
    public int getStatusCode() {
        return code;
    }

    @Override
    public Status.Family getFamily() {
        return Status.Family.familyOf(code);
    }

    @Override
    public String getReasonPhrase() {
        return reason;
    }

    @Override
    public String toString() {
        return reason;
    }
}
