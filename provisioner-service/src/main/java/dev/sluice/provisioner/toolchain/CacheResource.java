package dev.sluice.provisioner.toolchain;

import dev.sluice.api.CacheList;
import dev.sluice.events.RunId;
import dev.sluice.service.Caller;
import dev.sluice.service.Refusal;
import dev.sluice.service.StatusPart;
import dev.sluice.settings.ApiToken;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/** The cached toolchains of the repositories that the caller may see. */
@Singleton
@Path("/api/v1/cache")
@Produces(MediaType.APPLICATION_JSON)
public class CacheResource implements StatusPart {
    private static final Logger LOG = Logger.getLogger(CacheResource.class);

    private final Entries entries;
    private final Shelves shelves;
    private final Caller caller;

    CacheResource(Entries entries, Shelves shelves, Caller caller) {
        this.entries = entries;
        this.shelves = shelves;
        this.caller = caller;
    }

    @GET
    @Transactional
    public CacheList list() {
        return new CacheList(status());
    }

    /** The tree is never handed out again, and is removed in the background. */
    @DELETE
    @Path("{id}")
    public void evict(@PathParam("id") String id) {
        caller.require(ApiToken.Role.ADMIN);
        String login = QuarkusTransaction.requiringNew().call(() -> visible(id)).login();
        entries.change(login, () -> {
            Entry entry = visible(id);
            if (!entry.leases().isEmpty()) {
                throw Refusal.conflict("Toolchain " + entry.making().title() + " is leased by these runs: "
                        + entry.leases().stream().map(RunId::value).collect(Collectors.joining(", ")) + ".");
            }
            if (entry.isUnfinished()) {
                throw Refusal.conflict("Toolchain " + entry.making().title() + " is still being made.");
            }
            entries.retire(List.of(id));
            shelves.wakeAfterCommit(login);
        });
        LOG.infof("Token %s evicted toolchain %s from %s", caller.name(), id, login);
    }

    private Entry visible(String id) {
        return entries.all().stream()
                .filter(entry -> entry.id().equals(id) && isVisible(entry))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("The cache has no such entry."));
    }

    private boolean isVisible(Entry entry) {
        return caller.sees(entry.making().repository().name());
    }

    @Override
    public String name() {
        return "cache";
    }

    @Override
    public List<CacheList.Entry> status() {
        return entries.all().stream()
                .filter(this::isVisible)
                .map(CacheResource::view)
                .toList();
    }

    private static CacheList.Entry view(Entry entry) {
        String state = switch (entry.state()) {
            case WANTED, MAKING -> "making";
            case READY -> "ready";
            case RETIRED -> "removing";
        };
        return new CacheList.Entry(
                entry.id(),
                entry.login(),
                entry.making().repository().name(),
                entry.trust(),
                entry.name(),
                entry.making().version(),
                state,
                entry.bytes(),
                entry.lastUse(),
                entry.leases());
    }
}
