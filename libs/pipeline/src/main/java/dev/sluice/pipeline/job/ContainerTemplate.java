package dev.sluice.pipeline.job;

import dev.sluice.events.Container;
import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.yaml.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A job's container: key, as it is written. */
public record ContainerTemplate(Setting<String> image, List<Setting<String>> mounts, List<Setting<String>> options) {
    private static final int MAX_ITEMS = 50;

    public static Optional<ContainerTemplate> read(Value section, Scope scope) {
        if (section.isText()) {
            return Optional.of(
                    new ContainerTemplate(scope.setting(section, Container::checkedImage), List.of(), List.of()));
        }
        return section.optionalObject(fields -> new ContainerTemplate(
                scope.setting(fields.required("image"), Container::checkedImage),
                list(fields.get("mounts"), scope, Container::checkedMount),
                list(fields.get("options"), scope, Container::checkedOption)));
    }

    private static List<Setting<String>> list(Value section, Scope scope, UnaryOperator<String> check) {
        if (section.items().size() > MAX_ITEMS) {
            section.fault("more than the limit of " + MAX_ITEMS + " items");
        }
        return section.items().stream().map(item -> scope.setting(item, check)).toList();
    }

    /** Empty if the image comes to nothing, so that a matrix can mix cells with and without one. */
    public Optional<Container> in(Bindings bindings) {
        return image.in(bindings).map(name -> new Container(name, in(mounts, bindings), in(options, bindings)));
    }

    private static List<String> in(List<Setting<String>> items, Bindings bindings) {
        return items.stream().flatMap(item -> item.in(bindings).stream()).toList();
    }
}
