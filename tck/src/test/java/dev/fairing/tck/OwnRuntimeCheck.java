package dev.fairing.tck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.standalone.runtime.FairingRuntimeDelegate;
import jakarta.ws.rs.ext.RuntimeDelegate;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Fails any test that would judge another runtime. Jersey's client brings a {@link RuntimeDelegate} of its own, and
 * some tests swap the instance, so once is not enough. JUnit finds this class through {@code META-INF/services}.
 */
public final class OwnRuntimeCheck implements BeforeEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
        assertThat(RuntimeDelegate.getInstance()).isInstanceOf(FairingRuntimeDelegate.class);
    }
}
