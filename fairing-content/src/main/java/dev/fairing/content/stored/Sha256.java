package dev.fairing.content.stored;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The hash by which entity tags and keys tell contents apart. */
public final class Sha256 {
    private Sha256() {}

    public static MessageDigest create() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM must have SHA-256", e);
        }
    }
}
