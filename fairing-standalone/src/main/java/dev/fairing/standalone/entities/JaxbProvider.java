package dev.fairing.standalone.entities;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.reflection.Generics;
import dev.fairing.core.routing.MediaTypes;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.NoContentException;
import jakarta.ws.rs.ext.ContextResolver;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.MessageBodyWriter;
import jakarta.ws.rs.ext.Providers;
import jakarta.xml.bind.JAXBContext;
import jakarta.xml.bind.JAXBElement;
import jakarta.xml.bind.JAXBException;
import jakarta.xml.bind.Marshaller;
import jakarta.xml.bind.UnmarshalException;
import jakarta.xml.bind.annotation.XmlRootElement;
import jakarta.xml.bind.annotation.XmlType;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.xml.transform.sax.SAXSource;
import org.jspecify.annotations.Nullable;

/** Reads and writes XML with the Jakarta XML Binding runtime that the application brings. */
@Produces({MediaType.APPLICATION_XML, MediaType.TEXT_XML, MediaType.WILDCARD})
abstract class JaxbProvider<T> implements MessageBodyReader<T>, MessageBodyWriter<T> {
    static final class OfElements extends JaxbProvider<JAXBElement<?>> {
        @Override
        public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
            return type == JAXBElement.class && isXml(mediaType);
        }

        @Override
        public boolean isWriteable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
            return isXml(mediaType);
        }

        @Override
        public JAXBElement<?> readFrom(
                Class<JAXBElement<?>> type,
                Type genericType,
                Annotation[] annotations,
                MediaType mediaType,
                MultivaluedMap<String, String> headers,
                InputStream in)
                throws IOException {
            return read(Generics.erase(Generics.argument(genericType, JAXBElement.class)), mediaType, in);
        }
    }

    static final class OfClasses extends JaxbProvider<Object> {
        @Override
        public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
            return (type.isAnnotationPresent(XmlRootElement.class) || type.isAnnotationPresent(XmlType.class))
                    && isXml(mediaType);
        }

        @Override
        public boolean isWriteable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
            return type.isAnnotationPresent(XmlRootElement.class) && isXml(mediaType);
        }

        @Override
        public Object readFrom(
                Class<Object> type,
                Type genericType,
                Annotation[] annotations,
                MediaType mediaType,
                MultivaluedMap<String, String> headers,
                InputStream in)
                throws IOException {
            return read(type, mediaType, in).getValue();
        }
    }

    private static final String UNEXPECTED = "The XML is not the document that this resource takes";

    private final Map<Class<?>, JAXBContext> contexts = new ConcurrentHashMap<>();

    @Context
    private @Nullable Providers providers;

    static boolean isXml(MediaType type) {
        String subtype = type.getSubtype().toLowerCase(Locale.ROOT);
        return subtype.equals("xml") || subtype.endsWith("+xml");
    }

    final JAXBElement<?> read(Class<?> type, MediaType mediaType, InputStream in) throws IOException {
        byte[] body = in.readAllBytes();
        if (body.length == 0) {
            throw new NoContentException("An empty body is no XML document");
        }
        SafeXml.check(body, mediaType);
        JAXBElement<?> element;
        try {
            element = contextFor(type, mediaType)
                    .createUnmarshaller()
                    .unmarshal(new SAXSource(SafeXml.reader(), SafeXml.input(body, mediaType)), type);
        } catch (UnmarshalException e) {
            throw new BadRequestException(UNEXPECTED, e);
        } catch (JAXBException e) {
            throw new ProcessingException("Cannot read " + type.getName() + " from XML", e);
        }
        // An xsi:type can name any class of the context.
        if (element.getValue() != null && !type.isInstance(element.getValue())) {
            throw new BadRequestException(UNEXPECTED);
        }
        return element;
    }

    @Override
    public final void writeTo(
            T entity,
            Class<?> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, Object> headers,
            OutputStream out) {
        try {
            Marshaller marshaller = contextFor(
                            entity instanceof JAXBElement<?> element ? element.getDeclaredType() : type, mediaType)
                    .createMarshaller();
            marshaller.setProperty(
                    Marshaller.JAXB_ENCODING, MediaTypes.charset(mediaType).name());
            marshaller.marshal(entity, out);
        } catch (JAXBException e) {
            throw new ProcessingException("Cannot write " + type.getName() + " as XML", e);
        }
    }

    private JAXBContext contextFor(Class<?> type, MediaType mediaType) throws JAXBException {
        ContextResolver<JAXBContext> resolver =
                requireNonNull(providers).getContextResolver(JAXBContext.class, mediaType);
        JAXBContext context = resolver == null ? null : resolver.getContext(type);
        if (context == null) {
            context = contexts.get(type);
        }
        if (context == null) {
            context = JAXBContext.newInstance(type);
            contexts.put(type, context);
        }
        return context;
    }
}
