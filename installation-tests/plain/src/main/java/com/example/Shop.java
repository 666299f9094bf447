package com.example;

import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import java.util.List;
import java.util.stream.IntStream;

/** A small service with nothing but Dropwizard. */
public final class Shop extends Application<Configuration> {
    public record Item(int id, String name) {}

    public static void main(String[] args) throws Exception {
        new Shop().run(args);
    }

    @Override
    public void run(Configuration configuration, Environment environment) {
        environment.jersey().register(new Items());
    }

    @Path("/items")
    @Produces("application/json")
    public static final class Items {
        @GET
        public List<Item> list() {
            return IntStream.range(0, 500).mapToObj(this::find).toList();
        }

        @GET
        @Path("{id}")
        public Item find(@PathParam("id") int id) {
            return new Item(id, "Item " + Integer.toString(id * 7919, 36));
        }
    }
}
