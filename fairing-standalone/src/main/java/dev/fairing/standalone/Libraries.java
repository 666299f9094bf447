package dev.fairing.standalone;

/** Tells whether the application has brought an optional library. */
final class Libraries {
    private Libraries() {}

    static boolean has(String className) {
        try {
            Class.forName(className, false, Libraries.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
