package dev.sluice.pipeline.toolchain;

import dev.sluice.events.Container;
import dev.sluice.events.Harvest;
import dev.sluice.events.Json;
import dev.sluice.events.Step;
import dev.sluice.events.StepKind;
import dev.sluice.events.Work;
import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.InnerPath;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.job.Allocation;
import dev.sluice.pipeline.job.ContainerTemplate;
import dev.sluice.pipeline.job.Env;
import dev.sluice.pipeline.job.Script;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Value;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a toolchain that is built. Its build sees neither inputs nor the pipeline's env, since all that can
 * change the result has to be in its key.
 */
public record BuildTemplate(
        List<String> needs,
        List<String> keyFiles,
        Allocation allocation,
        Env env,
        Optional<ContainerTemplate> container,
        String run) {
    private static final int MAX_KEY_FILES = 100;

    record Recipe(
            String run, Map<String, String> env, @Nullable Container container) {}

    static Optional<BuildTemplate> read(Fields toolchain, Scope scope, List<String> names) {
        List<String> needs = toolchain.get("needs").list(need -> need.as(name -> Toolchains.known(name, names)));
        Value listed = toolchain.get("key-files");
        if (listed.items().size() > MAX_KEY_FILES) {
            listed.fault("more than the limit of " + MAX_KEY_FILES + " paths");
        }
        List<String> keyFiles = listed.list(path -> path.as(InnerPath::inRepository));
        return toolchain.get("build").object(build -> {
            build.refuse("runs-on", "is not a key here; a toolchain is built on each cluster that needs it");
            return new BuildTemplate(
                    needs,
                    keyFiles,
                    Allocation.read(build, scope, List.of()),
                    Env.read(build.get("env"), scope, Set.of()),
                    ContainerTemplate.read(build.get("container"), scope),
                    build.required("run").as(Script::checked).orElse(""));
        });
    }

    public Work work(Bindings bindings) {
        return new Work(
                allocation.timeLimit(bindings, Optional.empty()),
                null,
                Work.DEFAULT_CLEANUP_TIMEOUT,
                env.in(bindings, Set.of()),
                List.of(Step.of("Build", StepKind.BUILD, run)),
                List.of(),
                List.of(),
                container.flatMap(template -> template.in(bindings)).orElse(null),
                Harvest.NONE);
    }

    String recipe(Bindings bindings) {
        Work work = work(bindings);
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256")
                            .digest(Json.write(new Recipe(run, new TreeMap<>(work.env()), work.container()))));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
