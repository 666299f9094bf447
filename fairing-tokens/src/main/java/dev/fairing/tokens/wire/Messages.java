package dev.fairing.tokens.wire;

import static dev.fairing.tokens.Outcome.DENIED;
import static dev.fairing.tokens.Outcome.INVALID;
import static dev.fairing.tokens.Outcome.OUTCOME_UNKNOWN;
import static dev.fairing.tokens.Outcome.OVERLOADED;
import static java.util.Objects.requireNonNull;

import dev.fairing.tokens.Outcome;
import dev.fairing.tokens.stock.Answer;
import dev.fairing.tokens.stock.Command;
import dev.fairing.tokens.stock.Operation;
import dev.fairing.tokens.wire.Proto.Request;
import dev.fairing.tokens.wire.Proto.Response;
import jakarta.ws.rs.DELETE;
import java.util.EnumMap;
import java.util.Map;

/** Between requests and results, and the messages of tokens.proto. */
public final class Messages {
    private static final Map<Outcome, Response.Outcome> TO_WIRE = new EnumMap<>(Outcome.class);
    private static final Map<Response.Outcome, Outcome> FROM_WIRE = new EnumMap<>(Response.Outcome.class);

    static {
        for (Outcome outcome : Outcome.values()) {
            TO_WIRE.put(outcome, Response.Outcome.valueOf(outcome.name()));
            FROM_WIRE.put(Response.Outcome.valueOf(outcome.name()), outcome);
        }
    }

    private Messages() {}

    /** A body that is missing, or is another type's, reads as an empty one, which has no key and so is invalid. */
    public static Command read(Operation operation, Request message) {
        String id = message.getId();
        return switch (operation) {
            case REGISTER -> {
                Request.Register body = message.getRegister();
                yield new Command(operation, body.getKey(), body.getCount(), body.getTtlMillis(), "", id);
            }
            case REDUCE -> read(operation, message.getReduce(), id);
            case RELEASE -> read(operation, message.getRelease(), id);
            case RESTOCK -> read(operation, message.getRestock(), id);
            case QUERY -> new Command(operation, message.getQuery().getKey(), 0, 0, "", id);
            case DELETE -> new Command(operation, message.getDelete().getKey(), 0, 0, "", id);
            case RESERVE -> {
                Request.Reserve body = message.getReserve();
                yield new Command(
                        operation,
                        body.getKey(),
                        body.hasQuantity() ? body.getQuantity() : 1,
                        body.getTtlMillis(),
                        body.getReservation(),
                        id);
            }
            case COMMIT, CANCEL -> {
                Request.Reservation body = operation == Operation.COMMIT ? message.getCommit() : message.getCancel();
                yield new Command(operation, body.getKey(), 0, 0, body.getReservation(), id);
            }
        };
    }

    private static Command read(Operation operation, Request.Quantity body, String id) {
        return new Command(operation, body.getKey(), body.hasQuantity() ? body.getQuantity() : 1, 0, "", id);
    }

    public static Request.Builder write(Command request) {
        Request.Builder message =
                Request.newBuilder().setType(request.operation().type).setId(request.id());
        return switch (request.operation()) {
            case REGISTER ->
                message.setRegister(Request.Register.newBuilder()
                        .setKey(request.key())
                        .setCount(request.quantity())
                        .setTtlMillis(request.ttlMillis()));
            case REDUCE -> message.setReduce(quantity(request));
            case RELEASE -> message.setRelease(quantity(request));
            case RESTOCK -> message.setRestock(quantity(request));
            case QUERY -> message.setQuery(Request.Key.newBuilder().setKey(request.key()));
            case DELETE -> message.setDelete(Request.Key.newBuilder().setKey(request.key()));
            case RESERVE ->
                message.setReserve(Request.Reserve.newBuilder()
                        .setKey(request.key())
                        .setQuantity(request.quantity())
                        .setTtlMillis(request.ttlMillis())
                        .setReservation(request.reservation()));
            case COMMIT -> message.setCommit(reservation(request));
            case CANCEL -> message.setCancel(reservation(request));
        };
    }

    private static Request.Quantity.Builder quantity(Command request) {
        return Request.Quantity.newBuilder().setKey(request.key()).setQuantity(request.quantity());
    }

    private static Request.Reservation.Builder reservation(Command request) {
        return Request.Reservation.newBuilder().setKey(request.key()).setReservation(request.reservation());
    }

    public static Response write(Answer result) {
        Command request = result.request();
        String type = switch (result.outcome()) {
            case OVERLOADED -> "rateLimited";
            case INVALID, DENIED, OUTCOME_UNKNOWN -> "error";
            default -> request.operation().type;
        };
        Response.Builder message = envelope(type, request.id(), result.outcome(), result.message())
                .setRemaining(result.remaining())
                .setReplayed(result.replayed());
        String key = echo(request.key(), Command.MAX_KEY_BYTES);
        Response.Change change = Response.Change.newBuilder()
                .setKey(key)
                .setSuccess(result.granted())
                .build();
        return (switch (request.operation()) {
                    case QUERY ->
                        message.setQuery(Response.Count.newBuilder().setKey(key).setRemaining(result.remaining()));
                    case REGISTER -> message.setRegister(change);
                    case REDUCE -> message.setReduce(change);
                    case RELEASE -> message.setRelease(change);
                    case RESTOCK -> message.setRestock(change);
                    case DELETE -> message.setDelete(change);
                    case RESERVE -> message.setReserve(change);
                    case COMMIT -> message.setCommit(change);
                    case CANCEL -> message.setCancel(change);
                })
                .build();
    }

    /** For a message that is no request of a known type. */
    public static Response refusal(String type, String id, Outcome outcome, String why) {
        return envelope(type, id, outcome, why).setRemaining(Answer.NO_COUNT).build();
    }

    private static Response.Builder envelope(String type, String id, Outcome outcome, String why) {
        return Response.newBuilder()
                .setType(type)
                .setId(echo(id, Command.MAX_KEY_BYTES))
                .setOutcome(requireNonNull(TO_WIRE.get(outcome)))
                .setMessage(why);
    }

    /** A text far past its limit could take the reply past that of a frame. */
    private static String echo(String text, int longest) {
        return text.length() <= longest ? text : "";
    }

    public static Answer read(Command request, Response message) {
        Outcome outcome = FROM_WIRE.getOrDefault(message.getOutcome(), Outcome.OUTCOME_UNKNOWN);
        return new Answer(request, outcome, message.getRemaining(), message.getReplayed(), message.getMessage());
    }
}
