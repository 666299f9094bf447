package dev.fairing.standalone.kotlin;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import kotlin.reflect.KFunction;
import kotlin.reflect.KParameter;
import kotlin.reflect.KTypeParameter;

/** Which parameters of a Kotlin function refuse null. Only kotlin-reflect can tell, so without it none is known to. */
public final class Nullness {
    public enum Kind {
        NULLABLE,
        REQUIRED,
        /** It refuses null, and has a default value that only a Kotlin caller gets. */
        DEFAULTED,
        /** It takes null, and has a default value, which {@link DefaultArguments} gives it in place of null. */
        NULLABLE_WITH_DEFAULT
    }

    private final List<Kind> kinds;

    private Nullness(List<Kind> kinds) {
        this.kinds = kinds;
    }

    public static Nullness of(Method method) {
        boolean kotlin = Arrays.stream(method.getDeclaringClass().getDeclaredAnnotations())
                .anyMatch(annotation -> annotation.annotationType().getName().equals("kotlin.Metadata"));
        return new Nullness(kotlin ? Reflected.kindsOf(method) : List.of());
    }

    public Kind ofParameter(int index) {
        return index < kinds.size() ? kinds.get(index) : Kind.NULLABLE;
    }

    /** A class of its own, so that Kotlin's are loaded only for Kotlin code. */
    private static final class Reflected {
        static List<Kind> kindsOf(Method method) {
            Object function;
            try {
                function = Class.forName("kotlin.reflect.jvm.ReflectJvmMapping")
                        .getMethod("getKotlinFunction", Method.class)
                        .invoke(null, method);
            } catch (ReflectiveOperationException e) {
                return List.of();
            }
            return function instanceof KFunction<?> known
                    ? known.getParameters().stream()
                            .filter(parameter -> parameter.getKind() != KParameter.Kind.INSTANCE)
                            .map(Reflected::kindOf)
                            .toList()
                    : List.of();
        }

        private static Kind kindOf(KParameter parameter) {
            // A type variable may stand for a nullable type without being marked.
            if (parameter.getType().isMarkedNullable()
                    || parameter.getType().getClassifier() instanceof KTypeParameter) {
                return parameter.isOptional() ? Kind.NULLABLE_WITH_DEFAULT : Kind.NULLABLE;
            }
            return parameter.isOptional() ? Kind.DEFAULTED : Kind.REQUIRED;
        }
    }
}
