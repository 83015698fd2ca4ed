package dev.sluice.pipeline.toolchain;

import dev.sluice.events.Toolchain;
import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.FaultException;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.pipeline.expression.Variables;
import dev.sluice.pipeline.job.Script;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Origin;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Value;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys of a toolchain that is downloaded. */
public record DownloadTemplate(
        List<Channel> channels,
        List<Setting<String>> files,
        Setting<String> sha256,
        Optional<String> postInstall,
        Origin origin) {
    private static final int MAX_ITEMS = 10;
    private static final Pattern INDEX = Pattern.compile("https?://[^\\s#@/]{1,300}(/[^\\s#]{0,1000})?");
    private static final Pattern FILE =
            Pattern.compile("[\\w.+~-]{0,200}\\{version}[\\w.+~-]{0,200}\\.(tar|tar\\.gz|tgz|tar\\.xz|tar\\.zst)");
    private static final Pattern DIGEST = Pattern.compile("\\p{XDigit}{64}");

    /** @param condition lets an input choose among channels */
    public record Channel(String name, Setting<URI> index, boolean keep, Setting<Boolean> condition) {}

    static DownloadTemplate read(Fields fields, Scope scope) {
        Value channels = fields.required("channels");
        return new DownloadTemplate(
                items(channels)
                        .flatMap(item -> item.object(channel -> channel(channel, scope)).stream())
                        .toList(),
                items(fields.required("files"))
                        .map(item -> scope.setting(
                                item,
                                text -> Scalars.matching(
                                        text,
                                        FILE,
                                        "a name with {version} that ends in .tar, .tar.gz, .tgz, .tar.xz or .tar.zst")))
                        .toList(),
                scope.setting(
                        fields.get("sha256"),
                        text -> Scalars.matching(text, DIGEST, "64 hexadecimal digits")
                                .toLowerCase(Locale.ROOT)),
                fields.get("post-install").as(Script::checked),
                channels.origin());
    }

    private static Stream<Value> items(Value list) {
        if (list.isList() && (list.items().isEmpty() || list.items().size() > MAX_ITEMS)) {
            list.fault("expected from 1 to " + MAX_ITEMS + " items");
        }
        return list.items().stream().limit(MAX_ITEMS);
    }

    private static Channel channel(Fields channel, Scope scope) {
        return new Channel(
                channel.required("name").as(Variables::key).orElse(""),
                scope.setting(
                        channel.required("index"),
                        text -> URI.create(Scalars.matching(text, INDEX, "an http or https URL"))),
                channel.get("keep").bool().orElse(false),
                scope.condition(channel.get("if")));
    }

    Toolchain in(Bindings run, String name, String version, @Nullable String verify) {
        List<Toolchain.Channel> chosen = channels.stream()
                .filter(channel -> channel.condition().in(run).orElse(true))
                .flatMap(
                        channel -> channel
                                .index()
                                .in(run)
                                .map(index -> new Toolchain.Channel(channel.name(), index, channel.keep()))
                                .stream())
                .toList();
        List<String> names =
                files.stream().flatMap(file -> file.in(run).stream()).toList();
        if (chosen.isEmpty() || names.isEmpty()) {
            throw new FaultException(origin, "no channel or no file is left for this run");
        }
        return new Toolchain.Download(
                name, version, chosen, names, sha256.in(run).orElse(null), postInstall.orElse(null), verify);
    }
}
