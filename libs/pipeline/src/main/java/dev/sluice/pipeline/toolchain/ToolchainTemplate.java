package dev.sluice.pipeline.toolchain;

import dev.sluice.events.Toolchain;
import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.FaultException;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.pipeline.job.Script;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Scalars;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A toolchain as it is written. A path that comes to anything wins over its channels or its build. */
public record ToolchainTemplate(
        String name,
        Setting<String> version,
        Setting<String> path,
        Optional<String> verify,
        Optional<DownloadTemplate> download,
        Optional<BuildTemplate> build) {
    private static final Pattern VERSION = Pattern.compile("\\w[\\w.+~-]{0,99}");
    private static final Pattern PATH = Pattern.compile("/\\P{Cntrl}{1,1000}");

    static ToolchainTemplate read(String name, Fields fields, Scope scope, List<String> names) {
        boolean built = fields.has("build");
        boolean downloaded = !built && (fields.has("channels") || fields.has("files") || !fields.has("path"));
        if (!downloaded) {
            onlyFor("that is downloaded", fields, "channels", "files", "sha256", "post-install");
        }
        if (!built) {
            onlyFor("with build", fields, "needs", "key-files");
        }
        return new ToolchainTemplate(
                name,
                scope.setting(fields.get("version"), text -> Scalars.matching(text, VERSION, "a version such as 7.14")),
                scope.setting(fields.get("path"), text -> Scalars.matching(text, PATH, "an absolute path")),
                fields.get("verify").as(Script::checked),
                downloaded ? Optional.of(DownloadTemplate.read(fields, scope)) : Optional.empty(),
                built ? BuildTemplate.read(fields, scope, names) : Optional.empty());
    }

    private static void onlyFor(String kind, Fields fields, String... keys) {
        Stream.of(keys)
                .filter(fields::has)
                .forEach(key -> fields.get(key).fault("this is only for a toolchain " + kind));
    }

    List<String> needs() {
        return build.map(BuildTemplate::needs).orElse(List.of());
    }

    Toolchain in(Bindings run) {
        String wanted = version.in(run).orElse("");
        String check = verify.orElse(null);
        return path.in(run)
                .<Toolchain>map(tree -> new Toolchain.Preinstalled(name, wanted, tree, check))
                .or(() -> download.map(template -> template.in(run, name, wanted, check)))
                .or(() -> build.map(template ->
                        new Toolchain.Built(name, wanted, needs(), template.recipe(run), template.keyFiles(), check)))
                .orElseThrow(() -> new FaultException(path.origin(), "the path is empty"));
    }
}
