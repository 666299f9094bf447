package dev.fairing.load.generator;

import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;

/**
 * Asks Linux to wake the calling thread on time. Neither request needs a privilege or gains it more CPU, and a kernel
 * that refuses one only leaves more send lag to report.
 */
final class Punctuality {
    private static final int PR_SET_TIMERSLACK = 29;
    /** The first size of sched_attr, and the place of its sched_runtime, in sched_setattr(2). */
    private static final int ATTRIBUTES_SIZE = 48;

    private static final int RUNTIME_OFFSET = 24;
    /** From Linux 6.12, a thread with a shorter slice need not wait some milliseconds for the end of another's. */
    private static final long SLICE_NANOS = 100_000;

    private Punctuality() {}

    static void request() {
        if (!Platform.isLinux() || !Platform.is64Bit() || !(Platform.isIntel() || Platform.isARM())) {
            return;
        }
        NativeLibrary libc = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME);
        // By default a timer may fire 50 microseconds late.
        libc.getFunction("prctl").invokeInt(new Object[] {PR_SET_TIMERSLACK, 1L, 0L, 0L, 0L});
        long setAttributes = Platform.isIntel() ? 314 : 274;
        long getAttributes = setAttributes + 1;
        try (Memory attributes = new Memory(ATTRIBUTES_SIZE)) {
            if (libc.getFunction("syscall")
                            .invokeLong(new Object[] {getAttributes, 0L, attributes, (long) ATTRIBUTES_SIZE, 0L})
                    == 0) {
                attributes.setLong(RUNTIME_OFFSET, SLICE_NANOS);
                libc.getFunction("syscall").invokeLong(new Object[] {setAttributes, 0L, attributes, 0L});
            }
        }
    }
}
