package dev.fairing.standalone.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.standalone.message.TypedResponse;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.GenericEntity;
import jakarta.ws.rs.core.Link;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.ResponseBuilder;
import jakarta.ws.rs.core.Response.Status;
import jakarta.ws.rs.core.Variant;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ResponseTest {
    @Test
    void aGenericEntityIsUnwrappedAndItsTypeKept() {
        GenericEntity<List<String>> names = new GenericEntity<>(List.of("Ada")) {};
        Annotation[] annotations = FunctionalInterface.class.getAnnotations();
        Response response = Response.ok().entity(names, annotations).build();

        assertThat(response.getEntity()).isEqualTo(List.of("Ada"));
        assertThat(((TypedResponse) response).entityType()).isEqualTo(names.getType());
        assertThat(((TypedResponse) response).entityAnnotations()).containsExactly(annotations);
        assertThat(((TypedResponse) Response.ok("plain").build()).entityType()).isNull();
    }

    @Test
    void buildingResetsTheBuilderButNotItsClone() {
        ResponseBuilder builder = Response.status(404).entity("gone").header("A", 1);
        ResponseBuilder clone = builder.clone().header("A", 2);
        Response first = builder.build();
        Response second = builder.header("B", 3).build();

        assertThat(first.getHeaders()).isEqualTo(Map.of("A", List.of(1)));
        assertThat(second.getStatus()).isEqualTo(200);
        assertThat(second.hasEntity()).isFalse();
        assertThat(second.getHeaders()).containsOnlyKeys("B");
        assertThat(clone.build().getHeaderString("a")).isEqualTo("1,2");
    }

    @Test
    void aStatusIsTheStandardConstantUnlessItsReasonDiffers() {
        assertThat(Response.status(404).build().getStatusInfo()).isSameAs(Status.NOT_FOUND);
        assertThat(Response.status(404, "Lost").build().getStatusInfo().getReasonPhrase())
                .isEqualTo("Lost");
        assertThat(Response.status(422).build().getStatusInfo().getFamily()).isEqualTo(Status.Family.CLIENT_ERROR);
        assertThatIllegalArgumentException().isThrownBy(() -> Response.status(99));
        assertThatIllegalArgumentException().isThrownBy(() -> Response.status(600));
    }

    @Test
    void headersSetAsTextAreReadAsTheirTypes() {
        Response response = Response.ok()
                .header("content-type", "text/html; charset=UTF-8")
                .header("content-language", "en-GB")
                .header("content-length", 12L)
                .header("allow", "get, Post")
                .header("etag", "W/\"1\"")
                .header("last-modified", "Thu, 01 Jan 1970 00:00:01 GMT")
                .header("set-cookie", "id=7; Secure")
                .header("location", "items/7")
                .header("link", "</a,b>; rel=\"next last\"; title=\"x, \\\"y\", </c>; rel=prev")
                .build();

        assertThat(response.getMediaType()).isEqualTo(MediaType.TEXT_HTML_TYPE.withCharset("UTF-8"));
        assertThat(response.getLanguage()).isEqualTo(Locale.UK);
        assertThat(response.getLength()).isEqualTo(12);
        assertThat(response.getAllowedMethods()).containsExactly("GET", "POST");
        assertThat(response.getEntityTag()).isEqualTo(new EntityTag("1", true));
        assertThat(response.getLastModified()).hasTime(1000);
        assertThat(response.getDate()).isNull();
        assertThat(response.getCookies().get("id").isSecure()).isTrue();
        assertThat(response.getLocation()).hasToString("items/7");
        assertThat(response.getLinks()).hasSize(2);
        assertThat(response.getLink("last").getTitle()).isEqualTo("x, \"y");
        assertThat(response.getLinkBuilder("up")).isNull();
    }

    @Test
    void aMalformedHeaderIsNamedWhenRead() {
        Response response = Response.ok()
                .header("ETag", "bare")
                .header("Content-Length", "many")
                .build();

        assertThatThrownBy(response::getEntityTag)
                .isInstanceOf(ProcessingException.class)
                .hasMessageContaining("ETag");
        assertThat(response.getLength()).isEqualTo(-1);
    }

    @Test
    void nullRemovesAHeader() {
        Response response = Response.ok()
                .type("a/b")
                .language("en")
                .allow("GET")
                .tag("1")
                .link("/a", "up")
                .header("X", 1)
                .cookie(new NewCookie.Builder("a").build())
                .variant(null)
                .allow((String[]) null)
                .tag((String) null)
                .links((Link[]) null)
                .header("x", null)
                .cookie((NewCookie[]) null)
                .build();

        assertThat(response.getHeaders()).isEmpty();
    }

    @Test
    void varyNamesOnlyWhatDiffersBetweenTheVariants() {
        List<Variant> variants = Variant.mediaTypes(MediaType.TEXT_HTML_TYPE)
                .languages(Locale.UK, Locale.FRENCH)
                .encodings("gzip", "br")
                .build();

        assertThat(variants).hasSize(4).doesNotHaveDuplicates();
        assertThat(Response.notAcceptable(variants).build().getHeaderString("Vary"))
                .isEqualTo("Accept-Language,Accept-Encoding");
    }

    @Test
    void aBufferedStreamIsClosedAndCanBeReadAgain() {
        AtomicBoolean closed = new AtomicBoolean();
        Response response = Response.ok(stream(closed)).build();

        assertThat(response.bufferEntity()).isTrue();
        assertThat(closed).isTrue();
        assertThat((InputStream) response.getEntity()).hasBinaryContent(new byte[] {7});
        assertThat((InputStream) response.getEntity()).hasBinaryContent(new byte[] {7});
        assertThatIllegalStateException().isThrownBy(() -> response.readEntity(String.class));
    }

    @Test
    void closingClosesTheStreamAndHidesTheEntity() {
        AtomicBoolean closed = new AtomicBoolean();
        Response response = Response.ok(stream(closed)).build();
        response.close();

        assertThat(closed).isTrue();
        assertThatIllegalStateException().isThrownBy(response::getEntity);
        assertThatIllegalStateException().isThrownBy(response::bufferEntity);
    }

    private static InputStream stream(AtomicBoolean closed) {
        return new ByteArrayInputStream(new byte[] {7}) {
            @Override
            public void close() {
                closed.set(true);
            }
        };
    }
}
