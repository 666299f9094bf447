package dev.fairing.core.response;

import dev.fairing.core.exchange.ResponseHead;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns, once for each name, of a header of a reply that HTTP cannot carry as it was given. */
final class LossyHeaders {
    private static final Logger LOG = LoggerFactory.getLogger(LossyHeaders.class);
    /** An application may make up names from its requests. */
    private static final int MAX_NAMES = 100;

    private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

    private LossyHeaders() {}

    static ResponseHead check(ResponseHead head) {
        String name = head.lossyHeader();
        if (name != null && WARNED.size() < MAX_NAMES && WARNED.add(name.toLowerCase(Locale.ROOT))) {
            LOG.warn(
                    "The header {} of a reply has characters outside ISO-8859-1, which were sent as '?'. Percent-encode them as UTF-8."
                            + " For the name of a file, that is filename*=UTF-8''%E5%A0%B1.csv (RFC 8187). This is not logged again for this header",
                    name);
        }
        return head;
    }
}
