package dev.fairing.dropwizard.wide;

import io.dropwizard.hibernate.UnitOfWork;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.hibernate.SessionFactory;
import org.jdbi.v3.core.Jdbi;

/** Writes with Hibernate, and reads what was committed with Jdbi. */
@Path("/notes")
@Produces(MediaType.APPLICATION_JSON)
public class Notes {
    @Entity
    @Table(name = "notes")
    public static class Note {
        @Id
        public long id;

        public String text = "";
    }

    private final SessionFactory sessions;
    private final Jdbi jdbi;

    Notes(SessionFactory sessions, Jdbi jdbi) {
        this.sessions = sessions;
        this.jdbi = jdbi;
    }

    @POST
    @UnitOfWork
    public Response add(Note note, @QueryParam("fail") boolean fail) {
        sessions.getCurrentSession().persist(note);
        if (fail) {
            sessions.getCurrentSession().flush();
            throw new ClientErrorException(409);
        }
        return Response.created(URI.create("notes/" + note.id)).entity(note).build();
    }

    @GET
    @Path("{id}")
    @UnitOfWork(readOnly = true)
    public Optional<Note> find(@PathParam("id") long id) {
        return Optional.ofNullable(sessions.getCurrentSession().find(Note.class, id));
    }

    @GET
    public List<String> committed() {
        return jdbi.withHandle(handle -> handle.createQuery("select text from notes order by id")
                .mapTo(String.class)
                .list());
    }
}
