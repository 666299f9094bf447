package dev.fairing.cli;

import dev.fairing.tokens.TokenRequest;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tokens",
        description = {
            "Serves and uses stocks of tokens.",
            "A request exits with 0 if granted, 3 if sold out, 4 if its outcome is unknown, 2 if invalid, and otherwise 1.",
            ""
        },
        footer = {"", "Example:", "  fairing tokens serve &", "  fairing tokens register tickets 100"})
final class TokensCommand {
    private static final String EXAMPLE = "%nExample:%n  fairing tokens ";
    private static final String HOW_MANY = "How many. Default: 1.";
    private static final String NAME = "The reservation's name.";

    @Command(
            name = "register",
            description = {"Makes a stock, unless its key has one.", ""},
            footer = EXAMPLE + "register tickets 100")
    int register(
            @Mixin TokenCall call,
            @Parameters(index = "1", paramLabel = "COUNT", description = "Its tokens.") long count,
            @Option(names = "--ttl", paramLabel = "TIME", description = "When to delete it. Default: never.") @Nullable
                    Duration ttl) {
        return call.send(
                ttl == null ? TokenRequest.register(call.key, count) : TokenRequest.register(call.key, count, ttl));
    }

    @Command(
            name = "reduce",
            description = {"Takes tokens.", ""},
            footer = EXAMPLE + "reduce tickets 2 --id order-17")
    int reduce(
            @Mixin TokenCall call,
            @Parameters(
                            index = "1",
                            arity = "0..1",
                            defaultValue = "1",
                            paramLabel = "QUANTITY",
                            description = HOW_MANY)
                    long quantity) {
        return call.send(TokenRequest.reduce(call.key, quantity));
    }

    @Command(
            name = "query",
            description = {"Tells how many remain.", ""},
            footer = EXAMPLE + "query tickets")
    int query(@Mixin TokenCall call) {
        return call.send(TokenRequest.query(call.key));
    }

    @Command(
            name = "release",
            description = {"Gives taken tokens back.", ""},
            footer = EXAMPLE + "release tickets 2")
    int release(
            @Mixin TokenCall call,
            @Parameters(
                            index = "1",
                            arity = "0..1",
                            defaultValue = "1",
                            paramLabel = "QUANTITY",
                            description = HOW_MANY)
                    long quantity) {
        return call.send(TokenRequest.release(call.key, quantity));
    }

    @Command(
            name = "restock",
            description = {"Puts more tokens in.", ""},
            footer = EXAMPLE + "restock tickets 50")
    int restock(
            @Mixin TokenCall call,
            @Parameters(
                            index = "1",
                            arity = "0..1",
                            defaultValue = "1",
                            paramLabel = "QUANTITY",
                            description = HOW_MANY)
                    long quantity) {
        return call.send(TokenRequest.restock(call.key, quantity));
    }

    @Command(
            name = "delete",
            description = {"Deletes a stock and its reservations.", ""},
            footer = EXAMPLE + "delete tickets")
    int delete(@Mixin TokenCall call) {
        return call.send(TokenRequest.delete(call.key));
    }

    @Command(
            name = "reserve",
            description = {"Sets tokens aside for a time.", ""},
            footer = EXAMPLE + "reserve tickets basket-4 2 --ttl 10m")
    int reserve(
            @Mixin TokenCall call,
            @Parameters(index = "1", paramLabel = "RESERVATION", description = NAME) String reservation,
            @Parameters(
                            index = "2",
                            arity = "0..1",
                            defaultValue = "1",
                            paramLabel = "QUANTITY",
                            description = HOW_MANY)
                    long quantity,
            @Option(
                            names = "--ttl",
                            required = true,
                            paramLabel = "TIME",
                            description = "When they return, unless committed.")
                    Duration ttl) {
        return call.send(TokenRequest.reserve(call.key, reservation, quantity, ttl));
    }

    @Command(
            name = "commit",
            description = {"Takes reserved tokens for good.", ""},
            footer = EXAMPLE + "commit tickets basket-4")
    int commit(
            @Mixin TokenCall call,
            @Parameters(index = "1", paramLabel = "RESERVATION", description = NAME) String reservation) {
        return call.send(TokenRequest.commit(call.key, reservation));
    }

    @Command(
            name = "cancel",
            description = {"Returns reserved tokens now.", ""},
            footer = EXAMPLE + "cancel tickets basket-4")
    int cancel(
            @Mixin TokenCall call,
            @Parameters(index = "1", paramLabel = "RESERVATION", description = NAME) String reservation) {
        return call.send(TokenRequest.cancel(call.key, reservation));
    }
}
