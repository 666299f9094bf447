package dev.fairing.agent.hook;

import java.util.function.UnaryOperator;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Puts a call to the agent at the start of {@code Bootstrap.registerMetrics}. Dropwizard and its test support both call that
 * method right after the application's {@code initialize}.
 */
public final class BootstrapHook implements UnaryOperator<byte[]> {
    private static final String METHOD = "registerMetrics";

    @Override
    public byte[] apply(byte[] code) {
        ClassReader reader = new ClassReader(code);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        boolean[] found = {false};
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String type, String signature, String[] thrown) {
                        MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
                        boolean wanted = name.equals(METHOD) && type.equals("()V");
                        found[0] |= wanted;
                        return wanted ? new CallingFirst(method, reader.getClassName()) : method;
                    }
                },
                0);
        if (!found[0]) {
            throw new IllegalStateException("Bootstrap has no method " + METHOD);
        }
        return writer.toByteArray();
    }

    private static final class CallingFirst extends MethodVisitor {
        private final String owner;

        CallingFirst(MethodVisitor method, String owner) {
            super(Opcodes.ASM9, method);
            this.owner = owner;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            visitVarInsn(Opcodes.ALOAD, 0);
            visitLdcInsn(Type.getObjectType(owner));
            visitMethodInsn(
                    Opcodes.INVOKESTATIC,
                    "dev/fairing/agent/FairingAgent",
                    "initialized",
                    "(Ljava/lang/Object;Ljava/lang/Class;)V",
                    false);
        }
    }
}
