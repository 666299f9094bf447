package dev.fairing.bench.harness;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The body of the POST case. */
final class Orders {
    private Orders() {}

    /** An order of about 2 KB. A quantity of 0 breaks a constraint on the lines, the deepest that there is. */
    static String json(int quantity) {
        String lines = IntStream.range(10, 21)
                .mapToObj(line -> """
                        {"sku":"GEAR-00%s","description":"A brass gear wheel of forty teeth, cut and finished by \
                        hand, for the mill of an analytical engine","quantity":%s,"cents":1250}""".formatted(line, quantity))
                .collect(Collectors.joining(","));
        return """
                {"customer":"Ada Lovelace","address":{"street":"12 St James's Square","city":"London","country":"GB"},\
                "lines":[%s],"note":"Please pack each wheel in its own box, and mark the boxes as fragile. If nobody \
                is at home, leave the parcel with the porter at the gate, and send word by the evening post that you \
                have done so."}""".formatted(lines);
    }
}
