package dev.fairing.netty.request;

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

    /** The sends in a row with the same head that repay a mirror of the whole reply. The head's date changes each second. */
    static final int SAME_HEADS = 256;
    /** Above it, the calls that such a mirror saves hardly count. */
    private static final int MAX_BYTES_WITH_HEAD = 256 << 10;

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

        /** What the file holds before the body. */
        private final byte[] head;

        // A mirror of a body alone has these.
        private @Nullable Mirror withHead;
        private byte[] lastHead = {};
        private int sameHeads;

        private Mirror(byte[] head, int bodyBytes) {
            this.head = head;
            this.bytes = head.length + bodyBytes;
        }

        /** Where the body begins in the file. If that is not 0, the file holds the reply's head too. */
        int bodyOffset() {
            return head.length;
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
                for (ByteBuffer[] rest = {ByteBuffer.wrap(head), body.duplicate()}; rest[1].hasRemaining(); ) {
                    file.write(rest);
                }
            } catch (IOException noRoom) {
                discard();
            }
        }

        /** The mirror that begins with this head, or else this one. A file is never changed, as the kernel may be sending it. */
        private Mirror forHead(ByteBuffer sent, ByteBuffer body) {
            if (withHead != null && sent.equals(ByteBuffer.wrap(withHead.head))) {
                sameHeads = 0;
                return withHead;
            } else if (!sent.equals(ByteBuffer.wrap(lastHead))) {
                lastHead = new byte[sent.remaining()];
                sent.get(sent.position(), lastHead);
                sameHeads = 0;
            }
            if (++sameHeads >= SAME_HEADS && (withHead == null || withHead.senders == 0)) {
                discardWithHead();
                Mirror whole = new Mirror(lastHead, bytes);
                whole.fill(body);
                withHead = whole.file == null ? null : whole;
                sameHeads = 0;
            }
            return this;
        }

        private boolean isBeingSent() {
            return senders > 0 || (withHead != null && withHead.senders > 0);
        }

        private void discardWithHead() {
            if (withHead != null) {
                withHead.discard();
                withHead = null;
            }
        }

        private void discard() {
            discardWithHead();
            StoredSender.close(file);
            file = null;
            ROOM.release(bytes);
            FILES.release();
        }
    }

    private final IdentityHashMap<ByteBuffer, Mirror> watched = new IdentityHashMap<>();

    /**
     * The mirror of a body that is sent often, which stays open until it is released. If the same head keeps coming with
     * the body, the mirror holds that too, and the whole reply leaves in one system call and not four.
     */
    @Nullable
    Mirror acquire(ByteBuffer head, ByteBuffer body) {
        int bytes = body.remaining();
        if (bytes < MIN_BYTES || bytes > MAX_BYTES || (watched.size() >= MAX_WATCHED && !watched.containsKey(body))) {
            return null;
        }
        Mirror mirror = watched.computeIfAbsent(body, unused -> new Mirror(new byte[0], bytes));
        if (++mirror.sends == HOT && mirror.file == null) {
            mirror.fill(body);
        }
        if (mirror.file == null) {
            return null;
        }
        Mirror chosen = bytes <= MAX_BYTES_WITH_HEAD ? mirror.forHead(head, body) : mirror;
        chosen.senders++;
        return chosen;
    }

    /** Forgets the bodies that have gone cold since the last sweep. */
    void sweep() {
        if (watched.isEmpty()) {
            return;
        }
        forget(mirror -> mirror.file == null || (mirror.sends == 0 && !mirror.isBeingSent()));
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
