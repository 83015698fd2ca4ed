package dev.sluice.reporter.history;

import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Converter;
import org.jspecify.annotations.Nullable;

/** PostgreSQL refuses NUL in text, and a job's output must not be able to lose its own verdict. */
@Converter(autoApply = true)
public class WithoutNul implements AttributeConverter<String, String> {
    @Override
    public @Nullable String convertToDatabaseColumn(@Nullable String text) {
        return text == null ? null : text.replace('\0', '\uFFFD');
    }

    @Override
    public @Nullable String convertToEntityAttribute(@Nullable String column) {
        return column;
    }
}
