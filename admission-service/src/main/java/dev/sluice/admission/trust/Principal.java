package dev.sluice.admission.trust;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sluice.settings.ApiToken;
import java.util.function.Predicate;

/** Who asks. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({@JsonSubTypes.Type(Principal.Person.class), @JsonSubTypes.Type(Principal.Integration.class)})
public sealed interface Principal {
    String name();

    /** Somebody on GitHub, as a signed webhook names them. */
    record Person(String name) implements Principal {}

    /** A writer to sluice.requests, which is answered under its request's id. */
    record Integration(String name, String request) implements Principal {}

    /** @param local whether it is the embedded stack's own */
    record Token(String name, ApiToken.Role role, Predicate<String> sees, boolean local) implements Principal {}
}
