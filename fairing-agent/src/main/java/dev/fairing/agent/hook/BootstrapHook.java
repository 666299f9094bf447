package dev.fairing.agent.hook;

import java.util.function.UnaryOperator;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Puts a call to the agent at the start of two methods that follow the application's {@code initialize}. One is {@code
 * Bootstrap.registerMetrics}. Dropwizard's test support leaves that out, so the other is {@code ConfiguredCommand.run}.
 */
public final class BootstrapHook implements UnaryOperator<byte[]> {
    private static final String BOOTSTRAP = "io/dropwizard/core/setup/Bootstrap";
    private static final String RUN = "run(L" + BOOTSTRAP + ";Lnet/sourceforge/argparse4j/inf/Namespace;)V";

    @Override
    public byte[] apply(byte[] code) {
        ClassReader reader = new ClassReader(code);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        boolean inBootstrap = reader.getClassName().equals(BOOTSTRAP);
        String hooked = inBootstrap ? "registerMetrics()V" : RUN;
        boolean[] found = {false};
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String type, String signature, String[] thrown) {
                        MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
                        boolean wanted = hooked.equals(name + type);
                        found[0] |= wanted;
                        return wanted ? new CallingFirst(method, inBootstrap ? 0 : 1) : method;
                    }
                },
                0);
        if (!found[0]) {
            throw new IllegalStateException(reader.getClassName() + " has no method " + hooked);
        }
        return writer.toByteArray();
    }

    private static final class CallingFirst extends MethodVisitor {
        /** The local variable that holds the bootstrap. */
        private final int slot;

        CallingFirst(MethodVisitor method, int slot) {
            super(Opcodes.ASM9, method);
            this.slot = slot;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            visitVarInsn(Opcodes.ALOAD, slot);
            visitLdcInsn(Type.getObjectType(BOOTSTRAP));
            visitMethodInsn(
                    Opcodes.INVOKESTATIC,
                    "dev/fairing/agent/FairingAgent",
                    "initialized",
                    "(Ljava/lang/Object;Ljava/lang/Class;)V",
                    false);
        }
    }
}
