package dev.fairing.standalone.entities;

import dev.fairing.core.routing.MediaTypes;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.core.MediaType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Result;
import javax.xml.transform.Source;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.sax.SAXSource;
import javax.xml.transform.stream.StreamSource;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.XMLReader;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Parses XML that may have no DOCTYPE. Without one a document can declare no entity, so it can neither name anything
 * external nor expand. The JDK's own parser is used whatever is on the class path, as it is known to obey.
 */
final class SafeXml {
    private static final int MAX_DEPTH = 1000;
    private static final String DEPTH_PROPERTY = "jdk.xml.maxElementDepth";

    private SafeXml() {}

    static XMLReader reader() {
        try {
            SAXParserFactory factory = SAXParserFactory.newDefaultNSInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            XMLReader reader = factory.newSAXParser().getXMLReader();
            reader.setProperty(DEPTH_PROPERTY, Integer.toString(MAX_DEPTH));
            // The parser's own handler prints to standard error.
            reader.setErrorHandler(new DefaultHandler());
            return reader;
        } catch (ParserConfigurationException | SAXException e) {
            throw new IllegalStateException("The JDK's XML parser cannot be made safe", e);
        }
    }

    /** Copies a source to a result. A source that is still text is parsed safely. */
    static void copy(Source source, Result result, Charset charset) throws TransformerException {
        boolean text =
                source instanceof StreamSource || (source instanceof SAXSource sax && sax.getXMLReader() == null);
        TransformerFactory factory = TransformerFactory.newDefaultInstance();
        factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
        // It sets its own limit on the reader, and from JDK 24 that is 100.
        factory.setAttribute(DEPTH_PROPERTY, Integer.toString(MAX_DEPTH));
        Transformer identity = factory.newTransformer();
        identity.setOutputProperty(OutputKeys.METHOD, "xml");
        identity.setOutputProperty(OutputKeys.ENCODING, charset.name());
        identity.transform(text ? new SAXSource(reader(), SAXSource.sourceToInputSource(source)) : source, result);
    }

    /** A byte order mark comes before the charset parameter, and that before the declaration (RFC 7303, 3.2). */
    static InputSource input(byte[] body, MediaType type) {
        InputStream bytes = new ByteArrayInputStream(body);
        boolean marked =
                body.length > 0 && (body[0] == (byte) 0xef || body[0] == (byte) 0xfe || body[0] == (byte) 0xff);
        return marked || !type.getParameters().containsKey(MediaType.CHARSET_PARAMETER)
                ? new InputSource(bytes)
                : new InputSource(new InputStreamReader(bytes, MediaTypes.requestCharset(type)));
    }

    /** Refuses a body that is not safe to hand to any parser, however that one is set up. */
    static void check(byte[] body, MediaType type) {
        try {
            reader().parse(input(body, type));
        } catch (SAXException | IOException e) {
            String place = e instanceof SAXParseException at && at.getLineNumber() > 0
                    ? " (line " + at.getLineNumber() + ", column " + at.getColumnNumber() + ")"
                    : "";
            throw new BadRequestException(
                    "The XML is malformed, has a DOCTYPE or is nested more than " + MAX_DEPTH + " deep" + place, e);
        }
    }
}
