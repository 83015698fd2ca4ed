package dev.sluice.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutageTest {
    @ParameterizedTest
    @CsvSource({"08006,true", "57P01,true", "40P01,true", "53100,true", ",true", "22021,false", "23505,false"})
    void onlyADatabaseFailureThatTheDataCausedIsNoOutage(String state, boolean outage) {
        assertThat(Outage.explains(new RuntimeException(new SQLException("", state))))
                .isEqualTo(outage);
    }

    @Test
    void aFullDiskIsAnOutageAndBrokenJsonIsNot() {
        assertThat(Outage.explains(new UncheckedIOException(new IOException("No space left"))))
                .isTrue();
        assertThat(Outage.explains(new IllegalArgumentException("not JSON", new IOException())))
                .isFalse();
    }
}
