package dev.fairing.examples.orders;

import dev.fairing.examples.orders.OrdersResource.Order;
import jakarta.ws.rs.ServiceUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Keeps orders in memory, where a real service would have a database. */
final class OrderStore implements AutoCloseable {
    private static final int CAPACITY = 1_000_000;

    private final List<Order> orders = new ArrayList<>();

    synchronized long add(Order order) {
        requireRoom();
        orders.add(order);
        return orders.size();
    }

    synchronized Optional<Order> find(long id) {
        return id < 1 || id > orders.size() ? Optional.empty() : Optional.of(orders.get((int) id - 1));
    }

    synchronized void requireRoom() {
        if (orders.size() == CAPACITY) {
            throw new ServiceUnavailableException("The store is full");
        }
    }

    @Override
    public synchronized void close() {
        LoggerFactory.getLogger(OrderStore.class).info("Closed with {} orders", orders.size());
    }
}
