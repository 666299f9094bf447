package dev.fairing.netty;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.IdentityHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Copies in shared memory of the stored bodies that one loop sends most. The kernel sends a file's pages as they are,
 * where it must copy a buffer's for each reply. Only the loop's thread calls this.
 */
final class Mirrors {
    /** Memory, so that no disk can hold up the loop. Where there is no such folder, there are no mirrors. */
    private static final Path FOLDER = Path.of("/dev/shm");
    /** Below it, a copy costs less than the calls that avoid it. */
    private static final int MIN_BYTES = 32 << 10;

    private static final int MAX_BYTES = 2 << 20;
    /** The sends between two sweeps that repay a mirror. */
    static final int HOT = 16;

    private static final int MAX_WATCHED = 256;
    /** For the whole process: half of the shared memory that a container gets by default. */
    private static final Semaphore ROOM = new Semaphore(32 << 20);

    private static final Semaphore FILES = new Semaphore(128);

    /** A body that has been sent lately. */
    static final class Mirror {
        private final int bytes;
        private @Nullable FileChannel file;
        private int sends;
        private int senders;

        private Mirror(int bytes) {
            this.bytes = bytes;
        }

        FileChannel file() {
            return requireNonNull(file);
        }

        void release() {
            senders--;
        }

        private void fill(ByteBuffer body) {
            if (!ROOM.tryAcquire(bytes)) {
                return;
            }
            if (!FILES.tryAcquire()) {
                ROOM.release(bytes);
                return;
            }
            try {
                // Only this user can open it, and its name is gone before it holds anything.
                file = FileChannel.open(
                        Files.createTempFile(FOLDER, "fairing", null),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
                for (ByteBuffer rest = body.duplicate(); rest.hasRemaining(); ) {
                    file.write(rest);
                }
            } catch (IOException noRoom) {
                discard();
            }
        }

        private void discard() {
            StoredSender.close(file);
            file = null;
            ROOM.release(bytes);
            FILES.release();
        }
    }

    private final IdentityHashMap<ByteBuffer, Mirror> watched = new IdentityHashMap<>();

    /** The mirror of a body that is sent often, which stays open until it is released. */
    @Nullable
    Mirror acquire(ByteBuffer body) {
        int bytes = body.remaining();
        if (bytes < MIN_BYTES || bytes > MAX_BYTES || (watched.size() >= MAX_WATCHED && !watched.containsKey(body))) {
            return null;
        }
        Mirror mirror = watched.computeIfAbsent(body, unused -> new Mirror(bytes));
        if (++mirror.sends == HOT && mirror.file == null) {
            mirror.fill(body);
        }
        if (mirror.file == null) {
            return null;
        }
        mirror.senders++;
        return mirror;
    }

    /** Forgets the bodies that have gone cold since the last sweep. */
    void sweep() {
        if (watched.isEmpty()) {
            return;
        }
        forget(mirror -> mirror.file == null || (mirror.sends == 0 && mirror.senders == 0));
        watched.values().forEach(mirror -> mirror.sends = 0);
    }

    /** Once the loop has ended. */
    void close() {
        forget(mirror -> true);
    }

    private void forget(Predicate<Mirror> unwanted) {
        watched.values().removeIf(mirror -> {
            boolean gone = unwanted.test(mirror);
            if (gone && mirror.file != null) {
                mirror.discard();
            }
            return gone;
        });
    }
}
