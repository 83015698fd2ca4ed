package dev.sluice.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Reads a YAML (or JSON) file into the caller's own types. */
public final class Yaml {
    public static final int MAX_BYTES = 1024 * 1024;
    public static final String TOO_LARGE = "the file is larger than the limit of 1 MB";

    private Yaml() {}

    /** The reader may return nothing only after it has reported a fault. */
    public static <T> Parsed<T> read(String file, byte[] bytes, Function<Value, Optional<T>> reader) {
        return read(file, bytes, UnaryOperator.identity(), reader);
    }

    /** @param expand applied to each scalar value; its {@link IllegalArgumentException} becomes a fault there */
    public static <T> Parsed<T> read(
            String file, byte[] bytes, UnaryOperator<String> expand, Function<Value, Optional<T>> reader) {
        Faults faults = new Faults(file);
        Optional<T> value = text(bytes, faults)
                .flatMap(text -> TreeBuilder.build(text, faults))
                .flatMap(root -> reader.apply(Value.root(root, faults, expand)));
        List<Fault> found = faults.inFileOrder();
        return found.isEmpty() ? new Parsed.Valid<>(value.orElseThrow()) : new Parsed.Invalid<>(found, value);
    }

    private static Optional<String> text(byte[] bytes, Faults faults) {
        if (bytes.length > MAX_BYTES) {
            faults.add(Node.Place.START, TOO_LARGE);
            return Optional.empty();
        }
        try (YamlUnicodeReader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return Optional.of(text.toString());
        } catch (IOException e) {
            String lenient = new String(bytes, UTF_8);
            faults.add(placeAt(lenient, lenient.indexOf('\uFFFD')), "this is not UTF-8 text; save the file as UTF-8");
            return Optional.empty();
        }
    }

    static Node.Place placeAt(String text, int index) {
        String before = text.substring(0, Math.max(index, 0));
        int line = (int) before.chars().filter(c -> c == '\n').count() + 1;
        return new Node.Place(line, before.length() - before.lastIndexOf('\n'));
    }
}
