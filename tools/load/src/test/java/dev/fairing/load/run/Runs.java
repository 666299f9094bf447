package dev.fairing.load.run;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Variations on a run that was really saved. */
public final class Runs {
    public static final Path FORMAT_1 = Path.of("src/test/resources/run-format-1.json");

    private Runs() {}

    public static Run edited(Consumer<ObjectNode> edit) {
        ObjectNode tree = (ObjectNode) RunFiles.toTree(RunFiles.read(FORMAT_1));
        tree.putArray("entries");
        edit.accept(tree);
        return new ObjectMapper().convertValue(tree, Run.class);
    }
}
