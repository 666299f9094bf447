package dev.fairing.dropwizard.versions;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jersey.repackaged.org.objectweb.asm.ClassReader;
import jersey.repackaged.org.objectweb.asm.ClassVisitor;
import jersey.repackaged.org.objectweb.asm.FieldVisitor;
import jersey.repackaged.org.objectweb.asm.MethodVisitor;
import jersey.repackaged.org.objectweb.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Finds at start-up what the JVM would otherwise find during a request: a member of Jetty or Jersey that Fairing's code
 * uses and that is gone, or a new abstract method that it does not implement.
 */
final class Links {
    private static final String OWN = "dev/fairing/dropwizard/";
    private static final Pattern WATCHED = Pattern.compile("(org/eclipse/jetty/|org/glassfish/jersey/|" + OWN + ").*");

    // The tags of a class file's constants (JVM specification, 4.4).
    private static final int CLASS = 7;
    private static final int FIELD = 9;
    private static final int INTERFACE_METHOD = 11;

    /** A class's members, each as its name and descriptor. */
    private record Members(Set<String> all, Set<String> implemented, Set<String> required) {}

    private final ClassLoader loader;
    private final Map<String, Members> known = new HashMap<>();

    Links(ClassLoader loader) {
        this.loader = loader;
    }

    /** @param roots names of classes, from which every class of Fairing's that they name is checked too */
    Optional<String> firstBroken(List<String> roots) {
        Queue<String> unchecked = new ArrayDeque<>();
        roots.forEach(name -> unchecked.add(name.replace('.', '/')));
        Set<String> seen = new HashSet<>(unchecked);
        try {
            for (String name = unchecked.poll(); name != null; name = unchecked.poll()) {
                check(name).stream().filter(seen::add).forEach(unchecked::add);
            }
            return Optional.empty();
        } catch (LinkageError broken) {
            return Optional.of(String.valueOf(broken.getMessage()).replace('/', '.'));
        }
    }

    /** Returns Fairing's classes that this one names. */
    private List<String> check(String name) {
        ClassReader file = read(name);
        char[] buffer = new char[file.getMaxStringLength()];
        List<String> named = new ArrayList<>();
        for (int i = 1; i < file.getItemCount(); i++) {
            int at = file.getItem(i);
            int tag = at == 0 ? 0 : file.readByte(at - 1);
            if (tag == CLASS && file.readUTF8(at, buffer).startsWith(OWN)) {
                named.add(file.readUTF8(at, buffer));
            } else if (tag >= FIELD && tag <= INTERFACE_METHOD) {
                String owner = file.readClass(at, buffer);
                int signature = file.getItem(file.readUnsignedShort(at + 2));
                String member = file.readUTF8(signature, buffer) + " " + file.readUTF8(signature + 2, buffer);
                if (WATCHED.matcher(owner).matches() && !membersOf(owner).all.contains(member)) {
                    throw new LinkageError(owner + " has no " + member);
                }
            }
        }
        if (!Modifier.isAbstract(file.getAccess())) {
            Members members = membersOf(name);
            for (String method : members.required) {
                if (!members.implemented.contains(method)) {
                    throw new LinkageError(name + " does not implement " + method);
                }
            }
        }
        return named;
    }

    /** With those that it inherits. */
    private Members membersOf(String name) {
        Members members = known.get(name);
        if (members == null) {
            members = collect(read(name));
            known.put(name, members);
        }
        return members;
    }

    private Members collect(ClassReader file) {
        Members members = new Members(new HashSet<>(), new HashSet<>(), new HashSet<>());
        Stream.concat(Stream.ofNullable(file.getSuperName()), Arrays.stream(file.getInterfaces()))
                .map(this::membersOf)
                .forEach(inherited -> {
                    members.all.addAll(inherited.all);
                    members.implemented.addAll(inherited.implemented);
                    members.required.addAll(inherited.required);
                });
        file.accept(
                new ClassVisitor(Opcodes.ASM9) {
                    @Override
                    public @Nullable FieldVisitor visitField(
                            int access, String name, String type, String generic, Object value) {
                        members.all.add(name + " " + type);
                        return null;
                    }

                    @Override
                    public @Nullable MethodVisitor visitMethod(
                            int access, String name, String type, String generic, String[] thrown) {
                        members.all.add(name + " " + type);
                        (Modifier.isAbstract(access) ? members.required : members.implemented).add(name + " " + type);
                        return null;
                    }
                },
                ClassReader.SKIP_CODE);
        return members;
    }

    private ClassReader read(String name) {
        try (InputStream in = loader.getResourceAsStream(name + ".class")) {
            if (in == null) {
                throw new LinkageError(name + " is missing");
            }
            byte[] bytes = in.readAllBytes();
            // The reader refuses the classes of a JDK that is newer than itself, although their members are laid out
            // alike.
            ByteBuffer.wrap(bytes).putShort(6, (short) Opcodes.V17);
            return new ClassReader(bytes);
        } catch (IOException e) {
            throw new LinkageError(name + " cannot be read", e);
        }
    }
}
