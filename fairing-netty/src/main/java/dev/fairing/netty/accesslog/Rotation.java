package dev.fairing.netty.accesslog;

/** When a log file is archived, and how many archives are kept. */
record Rotation(boolean daily, long maxFileSize, int archivedFileCount) {
    static final Rotation DEFAULT = new Rotation(true, Long.MAX_VALUE, 7);

    boolean isOn() {
        return daily || maxFileSize != Long.MAX_VALUE;
    }
}
