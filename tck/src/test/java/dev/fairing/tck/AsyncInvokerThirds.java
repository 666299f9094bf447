package dev.fairing.tck;

import ee.jakarta.tck.ws.rs.ee.rs.client.asyncinvoker.JAXRSClientIT;
import java.util.List;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;

/**
 * Deals the TCK's tests of {@code AsyncInvoker} out to three classes, which Surefire gives to separate JVMs. Together
 * they sleep for longer than the rest of the TCK runs, and they share static state, so threads would not do. JUnit
 * finds this class through {@code META-INF/services}.
 */
public final class AsyncInvokerThirds implements PostDiscoveryFilter {
    public static class FirstTest extends JAXRSClientIT {}

    public static class SecondTest extends JAXRSClientIT {}

    public static class ThirdTest extends JAXRSClientIT {}

    private static final List<Class<?>> THIRDS = List.of(FirstTest.class, SecondTest.class, ThirdTest.class);

    @Override
    public FilterResult apply(TestDescriptor test) {
        if (test.getSource().orElse(null) instanceof MethodSource method && THIRDS.contains(method.getJavaClass())) {
            int third = Math.floorMod(method.getMethodName().hashCode(), THIRDS.size());
            return FilterResult.includedIf(THIRDS.get(third).equals(method.getJavaClass()));
        }
        return FilterResult.included("It is not dealt out");
    }
}
