package dev.fairing.requests;

import dev.fairing.requests.address.Url;
import java.util.function.UnaryOperator;

/**
 * One kind of request in a mix.
 *
 * @param name under which it is reported. Several entries may share one
 * @param weight how often it is sent, relative to the others
 * @param varies whether it uses values that are drawn anew for each request
 */
public record Entry(String name, String method, double weight, Check check, boolean varies, Maker maker) {
    /** Makes the request for one server, with the value of each {@code ${name}}. */
    public interface Maker {
        Request make(Url server, UnaryOperator<String> values);
    }

    public static Entry of(Request request) {
        return new Entry(
                Secrets.hide(request.method() + " " + request.target()),
                request.method(),
                1,
                Check.USUAL,
                false,
                (server, values) -> request);
    }

    /** Whether sending it may change something on the server. */
    public boolean writes() {
        return !(method.equals("GET") || method.equals("HEAD") || method.equals("OPTIONS"));
    }

    public Entry withWeight(double otherWeight) {
        return new Entry(name, method, otherWeight, check, varies, maker);
    }
}
