package dev.sluice.junit;

import dev.sluice.api.TestCase;
import java.io.IOException;
import java.io.InputStream;
import java.util.MissingResourceException;
import java.util.function.UnaryOperator;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads JUnit XML as a stream, in memory that does not depend on the report. One thread may use it at a time. */
public final class JUnitReader {
    private static final String LIMITS = "http://www.oracle.com/xml/jaxp/properties/";
    private static final int MAX_ATTRIBUTES = 100;
    private static final String PARSER_SAYS = "Message: ";

    private final XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    private final Places places;
    private final UnaryOperator<String> mask;

    public interface Sink {
        void accept(TestCase test) throws IOException;
    }

    /**
     * @param workspace the folder that paths are made relative to
     * @param mask is applied to all text before it is shortened, since it would not know half a secret
     */
    public JUnitReader(String workspace, UnaryOperator<String> mask) {
        places = new Places(workspace);
        this.mask = mask;
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        factory.setProperty("jdk.xml.cdataChunkSize", "16384");
        factory.setProperty(LIMITS + "elementAttributeLimit", String.valueOf(MAX_ATTRIBUTES));
        // With no DTD, these would count only the likes of &lt; and refuse a large honest report.
        factory.setProperty(LIMITS + "totalEntitySizeLimit", "0");
        factory.setProperty(LIMITS + "maxGeneralEntitySizeLimit", "0");
    }

    /**
     * The cases before a fault have reached the sink when it is thrown. The stream is left open.
     *
     * @param file for messages
     * @throws IOException only from the stream or the sink, so it says nothing of the report
     */
    public void read(String file, InputStream report, Sink sink) throws IOException, UnreadableReport {
        int line = 1;
        try {
            BoundedMarkup markup = new BoundedMarkup(Encodings.decode(report));
            XMLStreamReader xml = factory.createXMLStreamReader(markup);
            Document document = new Document(xml, places, mask, sink);
            while (xml.hasNext()) {
                line = xml.getLocation().getLineNumber();
                markup.nextEvent();
                document.take(xml.next());
            }
        } catch (Fault e) {
            throw unreadable(file, line, e.getMessage());
        } catch (MissingResourceException e) {
            // The JDK lacks its own message for a bad character in a DOCTYPE.
            throw unreadable(file, line, "a report may not have a DOCTYPE");
        } catch (XMLStreamException e) {
            if (e.getNestedException() instanceof IOException broken) {
                throw broken;
            }
            String said = String.valueOf(e.getMessage());
            int start = said.indexOf(PARSER_SAYS);
            throw unreadable(
                    file,
                    e.getLocation() == null
                            ? line
                            : Math.max(line, e.getLocation().getLineNumber()),
                    "malformed XML: " + (start < 0 ? said : said.substring(start + PARSER_SAYS.length())));
        }
    }

    private UnreadableReport unreadable(String file, int line, String why) {
        return new UnreadableReport(Text.cut(mask.apply(file + ", line " + line + ": " + why), TestCase.MAX_MESSAGE));
    }
}
