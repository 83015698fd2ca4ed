package dev.sluice.reporter.api;

import dev.sluice.api.DeadLetterList;
import dev.sluice.events.Topic;
import dev.sluice.messaging.DeadLetters;
import dev.sluice.messaging.Letter;
import dev.sluice.service.Caller;
import dev.sluice.service.Refusal;
import dev.sluice.settings.ApiToken;
import jakarta.inject.Singleton;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import org.jboss.logging.Logger;

/** The dead letters of all four services. */
@Singleton
@Path("/api/v1/dead-letters")
@Produces(MediaType.APPLICATION_JSON)
public class DeadLettersResource {
    private static final Logger LOG = Logger.getLogger(DeadLettersResource.class);

    private final DeadLetters letters;
    private final Caller caller;

    DeadLettersResource(DeadLetters letters, Caller caller) {
        this.letters = letters;
        this.caller = caller;
    }

    @GET
    public DeadLetterList list(@QueryParam("limit") @DefaultValue("50") String limit) {
        requireOperator();
        if (!limit.matches("[1-9]\\d{0,8}") || Integer.parseInt(limit) > DeadLetterList.MAX_LIMIT) {
            throw Refusal.badRequest("limit must be from 1 to " + DeadLetterList.MAX_LIMIT + ".");
        }
        var newest = letters.newest(Integer.parseInt(limit), DeadLettersResource::entry);
        return new DeadLetterList(newest.letters(), newest.total());
    }

    @GET
    @Path("{id}")
    public DeadLetterList.Whole show(@PathParam("id") String id) {
        requireOperator();
        Letter letter = existing(id);
        return new DeadLetterList.Whole(entry(letter), letter.record().key(), letter.headers(), letter.value());
    }

    @POST
    @Path("{id}/replay")
    public Response replay(@PathParam("id") String id) {
        requireOperator();
        Letter letter = existing(id);
        if (!letters.replay(letter)) {
            throw Refusal.conflict("The record behind dead letter " + id
                    + " is no longer on its topic, or is more than " + Topic.RETENTION.toDays() + " days old.");
        }
        LOG.infof("Token %s replayed dead letter %s, from %s", caller.name(), id, letter.origin());
        return Response.accepted().build();
    }

    private void requireOperator() {
        caller.require(ApiToken.Role.ADMIN);
        if (!caller.repositories().isEmpty()) {
            throw Refusal.forbidden("A dead letter may be about any repository, so this takes a token that sees all.");
        }
    }

    private Letter existing(String id) {
        return letters.find(id).orElseThrow(() -> Refusal.notFound("There is no dead letter " + id + "."));
    }

    private static DeadLetterList.Entry entry(Letter letter) {
        return new DeadLetterList.Entry(letter.id(), letter.at(), letter.origin(), letter.service(), letter.reason());
    }
}
