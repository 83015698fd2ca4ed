package dev.sluice.pipeline.matrix;

import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.Datum;
import dev.sluice.pipeline.expression.FaultException;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads the file that from-file names. It may come from a fork, so it is data: nothing in it is expanded. */
final class CellsFile {
    private CellsFile() {}

    static List<Map<String, Datum>> read(
            Setting<String> setting, Bindings bindings, Function<String, Optional<byte[]>> files) {
        String path = setting.in(bindings).orElseThrow(() -> new FaultException(setting.origin(), "the path is empty"));
        byte[] bytes = files.apply(path)
                .orElseThrow(() ->
                        new FaultException(setting.origin(), "the tested commit has no file " + Scalars.quote(path)));
        try {
            bindings.budget().spend(bytes.length / 2);
        } catch (IllegalArgumentException e) {
            throw new FaultException(setting.origin(), bytes.length > Yaml.MAX_BYTES ? Yaml.TOO_LARGE : e.getMessage());
        }
        Parsed<List<Matrix.Rule>> parsed = Yaml.read(path, bytes, root -> {
            if (!root.isList()) {
                root.fault("expected a list of cells, each a map of values");
                return Optional.empty();
            }
            return Optional.of(MatrixSection.rules(root, Optional.empty()));
        });
        if (parsed instanceof Parsed.Invalid<List<Matrix.Rule>> invalid) {
            throw new FaultException(invalid.faults());
        }
        return parsed.readable().orElseThrow().stream()
                .map(cell -> cell.values().in(bindings).members())
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
