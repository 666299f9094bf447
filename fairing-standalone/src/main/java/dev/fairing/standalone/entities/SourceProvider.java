package dev.fairing.standalone.entities;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.core.routing.MediaTypes;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.MessageBodyWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import javax.xml.transform.Source;
import javax.xml.transform.TransformerException;
import javax.xml.transform.dom.DOMResult;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.sax.SAXSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import org.xml.sax.InputSource;

/** Reads and writes XML as a {@link Source}. */
@Produces({MediaType.APPLICATION_XML, MediaType.TEXT_XML, MediaType.WILDCARD})
final class SourceProvider implements MessageBodyReader<Source>, MessageBodyWriter<Source> {
    @Override
    public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return type == Source.class || type == StreamSource.class || type == SAXSource.class || type == DOMSource.class;
    }

    @Override
    public boolean isWriteable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return true;
    }

    /** An empty body gives an empty source (Jakarta REST 4.2.4). */
    @Override
    public Source readFrom(
            Class<Source> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, String> headers,
            InputStream in)
            throws IOException {
        byte[] body = in.readAllBytes();
        if (body.length > 0) {
            SafeXml.check(body, mediaType);
        }
        InputSource input =
                body.length == 0 ? new InputSource(InputStream.nullInputStream()) : SafeXml.input(body, mediaType);
        if (SAXSource.class.equals(type)) {
            return new SAXSource(SafeXml.reader(), input);
        }
        if (DOMSource.class.equals(type)) {
            return body.length == 0 ? new DOMSource() : tree(input);
        }
        return input.getByteStream() != null
                ? new StreamSource(input.getByteStream())
                : new StreamSource(input.getCharacterStream());
    }

    private static DOMSource tree(InputSource input) {
        try {
            DOMResult tree = new DOMResult();
            SafeXml.copy(new SAXSource(input), tree, UTF_8);
            return new DOMSource(tree.getNode());
        } catch (TransformerException e) {
            throw new BadRequestException("The XML cannot be made into a document", e);
        }
    }

    @Override
    public void writeTo(
            Source source,
            Class<?> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, Object> headers,
            OutputStream out)
            throws IOException {
        if (source instanceof StreamSource stream
                && stream.getInputStream() != null
                && !mediaType.getParameters().containsKey(MediaType.CHARSET_PARAMETER)) {
            // The bytes say their own encoding, so they need no parsing.
            try (InputStream bytes = stream.getInputStream()) {
                bytes.transferTo(out);
            }
            return;
        }
        try {
            SafeXml.copy(source, new StreamResult(out), MediaTypes.charset(mediaType));
        } catch (TransformerException e) {
            throw new ProcessingException("Cannot write " + type.getName() + " as XML", e);
        }
    }
}
