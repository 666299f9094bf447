package dev.fairing.standalone.providers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.standalone.ServerTest;
import dev.fairing.testkit.RawReply;
import jakarta.activation.DataSource;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Form;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.xml.bind.JAXBElement;
import jakarta.xml.bind.annotation.XmlRootElement;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.transform.Source;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.sax.SAXSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EntityTypesTest extends ServerTest {
    private static final String XML = "Content-Type: application/xml";
    private static final List<String> XML_PATHS = List.of("/source", "/sax", "/dom", "/element", "/bean");

    @XmlRootElement(name = "note")
    public static class Note {
        public String text;
    }

    @Path("/")
    @Produces(MediaType.APPLICATION_XML)
    public static class Xml {
        /** With a parser as careless as an application's may be. */
        @POST
        @Path("source")
        public String source(Source source) throws TransformerException {
            StringWriter text = new StringWriter();
            TransformerFactory own = TransformerFactory.newInstance();
            own.setAttribute("jdk.xml.maxElementDepth", "0");
            own.newTransformer().transform(source, new StreamResult(text));
            return text.toString();
        }

        @POST
        @Path("stream")
        public Source stream(StreamSource source) {
            return source;
        }

        @POST
        @Path("sax")
        public Source sax(SAXSource source) {
            return source;
        }

        @POST
        @Path("dom")
        public Source dom(DOMSource source) {
            return source;
        }

        @POST
        @Path("element")
        public JAXBElement<Note> element(JAXBElement<Note> note) {
            return note;
        }

        @POST
        @Path("bean")
        public Note bean(Note note) {
            return note;
        }

        @POST
        @Path("unchecked")
        public Source unchecked(String text) {
            return new StreamSource(new StringReader(text));
        }
    }

    @Path("other")
    public static class Other {
        @POST
        @Path("file")
        public File file(File file) {
            return file;
        }

        @POST
        @Path("data")
        public Response data(DataSource source) {
            return Response.ok(source, source.getContentType()).build();
        }

        @GET
        @Path("note")
        public Note note() {
            return new Note();
        }

        @POST
        @Path("json")
        public String json(Object value) {
            return "read";
        }

        @POST
        @Path("field")
        public String field(@FormParam("a") String form, @QueryParam("a") String query) {
            return form + query;
        }

        @POST
        @Path("form")
        public Form form(Form form) {
            return form;
        }
    }

    @TempDir
    File directory;

    @Test
    void everyXmlTypeComesBackInAnyEncoding() {
        serve(new Xml());
        String note = "<note><text>Köln</text></note>";
        for (String path : XML_PATHS) {
            assertThat(post(path, new String(note.getBytes(UTF_8), ISO_8859_1), XML))
                    .startsWith("200")
                    .endsWith(note);
            assertThat(post(path, note, "Content-Type: application/note+xml;charset=ISO-8859-1"))
                    .startsWith("200")
                    .endsWith(note);
            assertThat(post(
                            path,
                            new String(note.getBytes(StandardCharsets.UTF_16), ISO_8859_1),
                            XML + ";charset=UTF-8"))
                    .endsWith(note);
            assertThat(post(path, "<note>", XML)).startsWith("400").contains("line 1");
            assertThat(post(path, note, XML + ";charset=none")).startsWith("415");
        }
    }

    @Test
    void anEmptyBodyIsAnEmptySourceButNoBoundObject() {
        serve(new Xml());
        assertThat(post("/stream", "", XML)).isEqualTo("200");
        assertThat(post("/bean", "", XML)).startsWith("400");
        assertThat(post("/element", "", XML)).startsWith("400");
    }

    @Test
    void xmlResolvesNothingExternal() throws IOException {
        serve(new Xml());
        URI secret = Files.writeString(directory.toPath().resolve("secret.txt"), "swordfish")
                .toUri();
        try (ServerSocketChannel own = ServerSocketChannel.open()
                .bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0))) {
            own.configureBlocking(false);
            for (String target : List.of(
                    secret.toString(), "http://127.0.0.1:" + own.socket().getLocalPort() + "/x")) {
                for (String doctype : List.of(
                        "[<!ENTITY e SYSTEM '" + target + "'>]",
                        "SYSTEM '" + target + "'",
                        "[<!ENTITY % p SYSTEM '" + target + "'> %p;]")) {
                    String document = "<!DOCTYPE note " + doctype + "><note><text>&e;</text></note>";
                    for (String path : XML_PATHS) {
                        assertThat(post(path, document, XML)).startsWith("400").contains("DOCTYPE");
                    }
                    assertThat(post("/unchecked", document, XML))
                            .startsWith("500")
                            .doesNotContain("swordfish");
                }
                String included = "<note><text><include xmlns='http://www.w3.org/2001/XInclude' parse='text' href='"
                        + target + "'/></text></note>";
                for (String path : XML_PATHS) {
                    assertThat(post(path, included, XML)).startsWith("200").doesNotContain("swordfish");
                }
            }
            assertThat(own.accept()).isNull();
        }
    }

    @Test
    void expansionAndDeepNestingAreRefused() {
        serve(new Xml());
        String entities = IntStream.range(1, 10)
                .mapToObj(i -> "<!ENTITY e" + i + " '" + ("&e" + (i - 1) + ";").repeat(10) + "'>")
                .collect(Collectors.joining());
        for (String path : XML_PATHS) {
            assertThat(post(path, "<!DOCTYPE note [<!ENTITY e0 'ha'>" + entities + "]><note>&e9;</note>", XML))
                    .startsWith("400");
            assertThat(post(path, "<a>".repeat(1000) + "</a>".repeat(1000), XML))
                    .startsWith("200");
            assertThat(post(path, "<a>".repeat(1001) + "</a>".repeat(1001), XML))
                    .startsWith("400");
        }
    }

    @Test
    void aBoundClassIsJsonUnlessXmlIsAskedFor() {
        serve(new Other());
        assertThat(get("/other/note")).isEqualTo("200 {\"text\":null}");
        assertThat(get("/other/note", "Accept: application/xml")).endsWith("<note/>");
    }

    @Test
    void aFileIsSpooledAndRemovedAndADataSourceIsBuffered() {
        builder.spoolDirectory(directory.toPath()).maxBufferedBody(10).maxSpooledBody(100_000);
        serve(new Other());
        String large = "x".repeat(100_000);
        assertThat(post("/other/file", large)).isEqualTo("200 " + large);
        assertThat(post("/other/file", "")).isEqualTo("200");
        assertThat(post("/other/file", large + "x")).startsWith("413");
        await().untilAsserted(() -> assertThat(directory).isEmptyDirectory());

        RawReply data = call("POST /other/data", "1,2", "Content-Type: text/csv");
        assertThat(data.header("Content-Type") + " " + data.text()).isEqualTo("text/csv 1,2");
        assertThat(post("/other/data", "x".repeat(11))).startsWith("413");
    }

    @Test
    void theDepthOfJsonIsLimitedWithoutChangingTheApplicationsMapper() throws IOException {
        ObjectMapper own = new ObjectMapper();
        builder.objectMapper(own).maxJsonDepth(3);
        serve(new Other());
        assertThat(post("/other/json", "[[[1]]]", JSON)).isEqualTo("200 read");
        assertThat(post("/other/json", "[[[[1]]]]", JSON)).startsWith("400").contains("nested too deeply");
        assertThat(own.readTree("[[[[1]]]]")).hasSize(1);
    }

    @Test
    void theFieldsOfAFormOrQueryAreLimited() {
        builder.maxFormFields(2);
        serve(new Other());
        assertThat(post("/other/field?a=q&b", "a=f&b", FORM)).isEqualTo("200 fq");
        assertThat(post("/other/field", "a&b&c", FORM)).startsWith("400").contains("form has more than 2 fields");
        assertThat(post("/other/form", "a&b&c", FORM)).startsWith("400").contains("form has more than 2 fields");
        assertThat(post("/other/field?a&b&c", "", FORM)).startsWith("400").contains("query has more than 2 fields");
    }

    @Test
    void aBadSettingIsNamed() {
        assertThatThrownBy(() -> builder.maxParts(0)).hasMessageContaining("maxParts is 0");
        assertThatThrownBy(() -> builder.spoolDirectory(directory.toPath().resolve("none")))
                .hasMessageContaining("spoolDirectory");
    }
}
