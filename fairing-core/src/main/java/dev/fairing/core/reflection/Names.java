package dev.fairing.core.reflection;

import java.lang.reflect.Constructor;
import java.lang.reflect.Member;

/** The short names by which messages and tables refer to an application's code. */
public final class Names {
    private Names() {}

    /** A name such as {@code ItemResource#find}. */
    public static String of(Class<?> type, Member member) {
        return of(type) + "#" + (member instanceof Constructor<?> ? "<init>" : member.getName());
    }

    public static String of(Class<?> type) {
        return type.getSimpleName().isEmpty() ? type.getName() : type.getSimpleName();
    }
}
