package dev.sluice.provisioner.toolchain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.CacheList;
import dev.sluice.events.AttemptId;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.RunId;
import dev.sluice.events.Toolchain.Channel;
import dev.sluice.events.Toolchain.Download;
import dev.sluice.events.Trust;
import dev.sluice.provisioner.Surroundings;
import dev.sluice.provisioner.download.Release;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** The tests play admission and the scheduler. Each has a repository of its own, and so a cache of its own. */
@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class CacheTest extends ToolchainFixture {
    @Test
    void aBranchMayUseTheDefaultBranchsTreeButNeverTheOtherWayRound() {
        publishVersions("1");
        Path branches = tree(request(Trust.BRANCH, download("1")));
        Path forks = tree(request(Trust.FORK, download("1")));
        Path defaults = tree(request(Trust.DEFAULT_BRANCH, download("1")));

        assertThat(List.of(branches, forks, defaults)).doesNotHaveDuplicates();
        assertThat(forks).startsWith(around.tools().alpha.forkRoot());
        assertThat(tree(request(Trust.BRANCH, download("1")))).isEqualTo(defaults);
        repository = around.github().createRepository("tools/" + RunId.random(), Map.of("a", "1"));
        assertThat(tree(request(Trust.DEFAULT_BRANCH, download("1")))).isNotEqualTo(defaults);
    }

    @Test
    void aBumpEvictsOlderVersionsOnceTheirRunsAreOverUnlessTheyAreKept() {
        publishVersions("1", "2", "3", "4");
        Download kept = new Download(
                "kit", "1", List.of(new Channel("release", site.url(folder), true)), List.of(FILE), null, null, null);
        end(readied(request(Trust.DEFAULT_BRANCH, kept)));
        AttemptId user = readied(request(Trust.DEFAULT_BRANCH, download("2")));
        finishRun(user.run());

        end(readied(request(Trust.DEFAULT_BRANCH, download("3"))));
        end(readied(request(Trust.BRANCH, download("4"))));
        eventually(() -> assertThat(leases()).containsExactly(user.run()));
        assertThat(tree(user)).exists();
        topics.publish(new AttemptCollected(user));

        eventually(() ->
                assertThat(cache()).extracting(CacheList.Entry::version).containsExactlyInAnyOrder("1", "3", "4"));
        assertThat(tree(user).getParent()).doesNotExist();
    }

    @Test
    void aFullCacheEvictsTheLeastRecentlyUsed() {
        Stream.of("1", "2", "3")
                .forEach(version -> publish("kit-" + version + ".tar.gz", Map.of("a", noise(2_000_000))));

        for (String version : List.of("3", "2", "3", "1")) {
            end(readied(request("bare", download(version))));
            eventually(() -> assertThat(leases()).isEmpty());
        }

        eventually(
                () -> assertThat(cache()).extracting(CacheList.Entry::version).containsExactlyInAnyOrder("1", "3"));
        assertThat(cache()).allSatisfy(entry -> assertThat(entry.bytes()).isBetween(2_000_000L, 2_400_000L));
    }

    @Test
    void aLeaseIsRenewedWhileAJobLivesAndOtherwiseExpires() {
        publishVersions("1");
        AttemptId alive = readied(request("alpha", download("1")));
        AttemptId silent = readied(request("alpha", download("1")));
        topics.publish(new AttemptCollected(silent));

        eventually(() -> {
            entries.change("alpha", () -> {
                sql.update(
                        "update toolchain_run set expires_at = ? where run = any(?)",
                        Instant.EPOCH,
                        List.of(alive.run(), silent.run()));
                runs.renewOrExpire();
            });
            assertThat(leases()).containsExactly(alive.run());
        });
    }

    @Test
    void aDamagedTreeIsMadeAgainElsewhereWhileItsUserKeepsTheRest() throws IOException {
        publish("kit-1.tar.gz", Map.of("a", "1", "b", "2"));
        AttemptId user = request("alpha", download("1"));
        Files.delete(tree(user).resolve("a"));

        AttemptId finder = request("alpha", download("1"));
        assertThat(tree(finder).resolve("a")).hasContent("1");
        end(finder);
        eventually(() -> assertThat(leases()).containsExactly(user.run()));
        assertThat(tree(user).resolve("b")).exists();
        end(user);
        eventually(() -> assertThat(tree(user)).doesNotExist());
    }

    @Test
    void whatACrashLeftHalfMadeIsSwept() {
        publishVersions("1");
        Shelf shelf = shelves.of("alpha");
        Making making = Making.of(
                repository(),
                download("1"),
                new Release("1", "main", site.url(folder + "kit-1.tar.gz"), "kit-1.tar.gz"));
        Entry half = entries.locked("alpha", () -> {
            Entry entry = entries.add("alpha", Trust.BRANCH, making, null);
            entries.begin(entry);
            shelf.trees().prepare(entry.id());
            return entry;
        });
        String stray = RunId.random().value();
        shelf.trees().prepare(stray);
        AttemptId waiter = request("alpha", download("1"));

        shelf.wake();
        assertThat(tree(waiter).resolve("version")).hasContent("1");
        shelf.removeStrays();

        eventually(() -> assertThat(shelf.trees().ids())
                .doesNotContain(half.id(), stray)
                .contains(cache().get(0).id()));
    }

    @Test
    void aTokenSeesItsOwnEntriesAndOnlyAnAdminEvictsAnUnleasedOne() {
        publishVersions("1");
        ready(request("alpha", download("1")));
        useRepository("listed");
        publishVersions("1");
        AttemptId user = readied(request("alpha", download("1")));
        String id = cache().get(0).id();

        assertThat(as(ToolchainLab.READER).get("/api/v1/cache").jsonPath().getList("entries.id"))
                .containsExactly(id);
        assertThat(as(ToolchainLab.READER).get("/api/v1/status").jsonPath().getList("cache.id"))
                .containsExactly(id);
        as(ToolchainLab.READER).delete("/api/v1/cache/" + id).then().statusCode(403);
        as(Surroundings.TOKEN).delete("/api/v1/cache/" + id).then().statusCode(409);
        as(Surroundings.TOKEN).delete("/api/v1/cache/nothing").then().statusCode(404);
        end(user);
        eventually(() -> assertThat(leases()).isEmpty());
        as(Surroundings.TOKEN).delete("/api/v1/cache/" + id).then().statusCode(204);
        eventually(() -> assertThat(tree(user)).doesNotExist());
    }
}
