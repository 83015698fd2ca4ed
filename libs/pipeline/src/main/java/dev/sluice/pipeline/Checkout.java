package dev.sluice.pipeline;

import dev.sluice.pipeline.expression.InnerPath;
import dev.sluice.yaml.Value;
import java.util.List;

/**
 * The checkout: section.
 *
 * @param merge whether a pull request's head is merged into its base
 */
public record Checkout(boolean merge, boolean submodules, List<String> sparse) {
    private static final Checkout DEFAULT = new Checkout(false, false, List.of());
    private static final int MAX_SPARSE = 200;

    private enum Ref {
        HEAD,
        MERGE
    }

    static Checkout read(Value section) {
        return section.object(checkout -> {
                    Value sparse = checkout.get("sparse");
                    if (sparse.items().size() > MAX_SPARSE) {
                        sparse.fault("more than the limit of " + MAX_SPARSE + " paths");
                    }
                    List<String> paths = sparse.list(path -> path.as(InnerPath::inRepository));
                    return new Checkout(
                            checkout.get("ref").oneOf(Ref.class).orElse(Ref.HEAD) == Ref.MERGE,
                            checkout.get("submodules").bool().orElse(false),
                            paths.contains(".") ? List.of() : paths);
                })
                .orElse(DEFAULT);
    }
}
