package dev.fairing.content.coding;

/**
 * Chooses libdeflate's level. The more a body shrinks, the more it gains from a long search for repeats, so the higher the level
 * that it needs to stay within 5% of zlib's default. That is known only afterwards. So the guess for a body is the highest level
 * that recent bodies of about its length have needed, and a body whose guess was too low is compressed again.
 *
 * <p>Threads share it without a lock. A lost update only makes a guess worse.
 */
final class LevelChoice {
    static final int LOWEST = 4;
    static final int HIGHEST = 7;

    /** How many bodies in a row must need less before the guess falls. */
    private static final int PATIENCE = 32;

    // Both are indexed by the number of bits in a length.
    private final int[] guesses = new int[Integer.SIZE + 1];
    private final int[] tooHighInARow = new int[Integer.SIZE + 1];

    int guess(int length) {
        return Math.max(guesses[bitsIn(length)], needed(length, length));
    }

    /** Notes how well a body has shrunk, and returns the level that it needs. */
    int learn(int length, int packedLength) {
        int needed = needed(length, packedLength);
        int bits = bitsIn(length);
        int guess = guesses[bits];
        if (needed >= guess || ++tooHighInARow[bits] >= PATIENCE) {
            guesses[bits] = Math.max(needed, guess - 1);
            tooHighInARow[bits] = 0;
        }
        return needed;
    }

    /** These bounds were measured on 6,500 real JSON, XML and HTML files of up to 2 MB. */
    private static int needed(int length, int packedLength) {
        int shrinks = length / Math.max(1, packedLength);
        if (shrinks >= 14) {
            return HIGHEST;
        }
        if (shrinks >= (length < 64 * 1024 ? 8 : 6)) {
            return 6;
        }
        return shrinks >= 4 || length < 8 * 1024 ? 5 : LOWEST;
    }

    private static int bitsIn(int length) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(length);
    }
}
