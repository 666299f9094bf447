package dev.fairing.netty.accesslog;

/** How a text is made safe for a line. That depends on what its chars stand for, and on what ends its field. */
enum Escaping {
    /** One char a byte, in a field that a space would end. */
    BYTES('!', 0xff),
    /** One char a byte, between double quotes. */
    QUOTED_BYTES(' ', 0xff),
    /** Unicode, in a field that a space would end. */
    UNICODE('!', 0x7f),
    /** Unicode, between double quotes. */
    QUOTED_UNICODE(' ', 0x7f);

    private final char lowest;
    private final int highestByte;

    Escaping(char lowest, int highestByte) {
        this.lowest = lowest;
        this.highestByte = highestByte;
    }

    boolean passes(int c) {
        return c >= lowest && c <= '~' && c != '"' && c != '\\';
    }

    boolean isOneByte(int c) {
        return c <= highestByte;
    }

    boolean isQuoted() {
        return lowest == ' ';
    }
}
