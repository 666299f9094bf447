package dev.fairing.standalone.kotlin;

import dev.fairing.core.engine.Route;
import dev.fairing.core.reflection.Handles;
import dev.fairing.core.reflection.Hierarchy;
import dev.fairing.core.reflection.Names;
import dev.fairing.standalone.model.Problems;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a nullable parameter its Kotlin default when the request leaves it out. The compiler keeps the defaults in a
 * static method {@code NAME$default}, which takes the resource, the arguments, a bit for each argument to replace, and an
 * unused object.
 */
public final class DefaultArguments {
    private DefaultArguments() {}

    /** Wraps the step that calls the method. For a method without such a parameter it changes nothing. */
    public static UnaryOperator<Route.Step> of(Method method, Problems problems) {
        Nullness nullness = Nullness.of(method);
        int count = method.getParameterCount();
        int[] defaulted = IntStream.range(0, count)
                .filter(index -> nullness.ofParameter(index) == Nullness.Kind.NULLABLE_WITH_DEFAULT)
                .toArray();
        if (defaulted.length == 0) {
            return UnaryOperator.identity();
        }
        Method withDefaults = find(method);
        if (withDefaults == null) {
            problems.add(
                    Names.of(method.getDeclaringClass(), method),
                    "its Kotlin defaults would never be used",
                    "Replace them with @DefaultValue");
            return UnaryOperator.identity();
        }
        MethodHandle handle = Handles.of(withDefaults)
                .asSpreader(Object[].class, count + 3)
                .asType(MethodType.methodType(Object.class, Object[].class));
        return plain -> call -> {
            int absent = 0;
            for (int index : defaulted) {
                absent |= call.arguments()[index] == null ? 1 << index : 0;
            }
            if (absent == 0) {
                plain.run(call);
                return;
            }
            Object[] all = new Object[count + 3];
            all[0] = call.resource();
            System.arraycopy(call.arguments(), 0, all, 1, count);
            all[count + 1] = absent;
            call.result((Object) handle.invokeExact(all));
        };
    }

    /** Null for a method of more than 32 parameters, and for one whose defaults an older compiler has put elsewhere. */
    private static @Nullable Method find(Method method) {
        int count = method.getParameterCount();
        return Hierarchy.of(method.getDeclaringClass()).stream()
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(each -> each.getName().equals(method.getName() + "$default")
                        && each.getParameterCount() == count + 3
                        && Arrays.equals(each.getParameterTypes(), 1, count + 1, method.getParameterTypes(), 0, count))
                .findFirst()
                .orElse(null);
    }
}
