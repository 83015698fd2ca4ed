package dev.sluice.settings;

import dev.sluice.yaml.Fields;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** @param key the setting that names the file, such as github.private-key-file */
public record SecretFile(String key, Path path) {
    static SecretFile named(Fields section, String sectionPath, String key, Path folder) {
        return new SecretFile(
                sectionPath + "." + key,
                section.required(key).as(folder::resolve).orElse(folder));
    }

    /** The file's text, without a byte order mark or white space at its ends. */
    public String read() {
        String text;
        try {
            text = Files.readString(path).replace("\uFEFF", "").strip();
        } catch (IOException e) {
            throw new InvalidSettings(
                    key + ": cannot read " + path + " (" + e.getClass().getSimpleName() + ")");
        }
        if (text.isEmpty()) {
            throw new InvalidSettings(key + ": " + path + " is empty");
        }
        return text;
    }
}
