package dev.fairing.dropwizard.wide;

import com.codahale.metrics.annotation.ExceptionMetered;
import com.codahale.metrics.annotation.Metered;
import com.codahale.metrics.annotation.ResponseMetered;
import com.codahale.metrics.annotation.ResponseMeteredLevel;
import com.codahale.metrics.annotation.Timed;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Response;

@Path("/measured")
public class Measured {
    @GET
    @Timed
    @Metered(name = "calls")
    @ExceptionMetered
    @ResponseMetered(name = "replies", level = ResponseMeteredLevel.ALL)
    public Response measured(@QueryParam("status") @DefaultValue("200") int status) {
        if (status == 500) {
            throw new IllegalStateException("counted");
        }
        return Response.status(status).entity("measured").build();
    }
}
