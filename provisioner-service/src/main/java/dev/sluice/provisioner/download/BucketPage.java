package dev.sluice.provisioner.download;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.MissingResourceException;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** A page of an S3-style listing, in either version of ListObjects. */
final class BucketPage {
    static final String ROOT = "ListBucketResult";

    private final List<String> keys = new ArrayList<>();
    private boolean encoded;
    private boolean truncated;
    private String token = "";
    private String marker = "";

    private BucketPage() {}

    static Page read(String xml, URI uri) throws IOException {
        BucketPage page = new BucketPage();
        try {
            page.parse(xml);
            return new Page(page.files(uri), page.next(uri));
        } catch (MissingResourceException e) {
            // The JDK lacks its own message for a bad character in a DOCTYPE.
            throw new IOException("it is no S3 listing: it has a DOCTYPE", e);
        } catch (XMLStreamException | IllegalArgumentException e) {
            throw new IOException(
                    "it is no S3 listing: " + String.valueOf(e.getMessage()).replace('\n', ' '), e);
        }
    }

    private void parse(String xml) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        XMLStreamReader reader = factory.createXMLStreamReader(new StringReader(xml));
        reader.nextTag();
        if (!reader.getLocalName().equals(ROOT)) {
            throw new XMLStreamException("its root is " + reader.getLocalName());
        }
        while (reader.hasNext()) {
            if (reader.next() == XMLStreamConstants.START_ELEMENT) {
                switch (reader.getLocalName()) {
                    case "Key" -> keys.add(reader.getElementText());
                    case "EncodingType" ->
                        encoded = reader.getElementText().strip().equals("url");
                    case "IsTruncated" ->
                        truncated = Boolean.parseBoolean(reader.getElementText().strip());
                    case "NextContinuationToken" -> token = reader.getElementText();
                    case "NextMarker" -> marker = reader.getElementText();
                    default -> {}
                }
            }
        }
    }

    private List<Page.File> files(URI uri) {
        String bucket = Urls.withoutQuery(uri).replaceFirst("/?$", "/");
        return keys.stream()
                .flatMap(key -> Page.File.at(URI.create(bucket + Urls.encodePath(plain(key)))).stream())
                .toList();
    }

    private Optional<URI> next(URI uri) throws XMLStreamException {
        if (!truncated) {
            return Optional.empty();
        }
        if (!token.isEmpty()) {
            return Optional.of(with(uri, "continuation-token", token));
        }
        if (marker.isEmpty() && keys.isEmpty()) {
            throw new XMLStreamException("it is truncated, and does not say where it goes on");
        }
        return Optional.of(with(uri, "marker", plain(marker.isEmpty() ? keys.get(keys.size() - 1) : marker)));
    }

    private String plain(String key) {
        return encoded ? URLDecoder.decode(key, UTF_8) : key;
    }

    private static URI with(URI uri, String name, String value) {
        Stream<String> others = Stream.ofNullable(uri.getRawQuery())
                .flatMap(Pattern.compile("&")::splitAsStream)
                .filter(parameter -> !parameter.startsWith(name + "="));
        return URI.create(Urls.withoutQuery(uri) + "?"
                + Stream.concat(others, Stream.of(name + "=" + Urls.encode(value)))
                        .collect(Collectors.joining("&")));
    }
}
