package dev.fairing.core.engine;

/** The reply cache's part in one request. It sees the reply of the resource method, and never that of a failure. */
public interface ReplyKeeper {
    /** Gives the reply that the engine sends in place of the host's own. */
    Reply wrap(Reply hosts);

    /** Asked when the reply has failed: whether a stored reply turned out not to do, so that the method must run after all. */
    boolean needsMethod();

    /** The request has ended, in whatever way. Any thread may call it, and more than once. */
    void ended();
}
