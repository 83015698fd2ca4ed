package dev.sluice.pipeline.matrix;

import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.Datum;
import dev.sluice.pipeline.expression.FaultException;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.pipeline.expression.Shape;
import dev.sluice.yaml.Origin;
import dev.sluice.yaml.Suggestion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's matrix: axes or a file of cells, less those that exclude names, with what include adds. */
public final class Matrix {
    public static final int MAX_CELLS = 1_000;

    /** Comparing a rule with a cell is far cheaper than a step of an expression. */
    private static final int COMPARISONS_PER_UNIT = 10;

    record Rule(Formula.MapOf values, Origin origin) {}

    private final Origin origin;
    private final Map<String, Formula> axes;
    private final Optional<Setting<String>> file;
    private final List<Rule> exclude;
    private final List<Rule> include;

    Matrix(
            Origin origin,
            Map<String, Formula> axes,
            Optional<Setting<String>> file,
            List<Rule> exclude,
            List<Rule> include) {
        this.origin = origin;
        this.axes = axes;
        this.file = file;
        this.exclude = exclude;
        this.include = include;
    }

    public Origin origin() {
        return origin;
    }

    public Shape shape() {
        if (file.isPresent()) {
            return Shape.ANY;
        }
        Map<String, Shape> ofAxes = new LinkedHashMap<>();
        axes.forEach((key, axis) -> ofAxes.put(
                key,
                axis instanceof Formula.ListOf list
                        ? Shape.either(list.items().stream().map(Formula::shape).toList())
                        : axis.shape()));
        return Shape.either(Stream.concat(
                        Stream.of(Shape.map(ofAxes)),
                        include.stream().map(rule -> rule.values().shape()))
                .toList());
    }

    /** Whether its cells are the same in every run. */
    public boolean isConstant() {
        return file.isEmpty()
                && axes.values().stream().allMatch(Formula::isConstant)
                && Stream.concat(exclude.stream(), include.stream())
                        .allMatch(rule -> rule.values().isConstant());
    }

    /** At least one. A job with no matrix has one with no values. Throws {@link FaultException}. */
    public List<Combination> cells(Bindings bindings, Function<String, Optional<byte[]>> files) {
        try {
            List<Map<String, Datum>> base =
                    file.isPresent() ? CellsFile.read(file.get(), bindings, files) : product(bindings);
            Set<String> keys = new LinkedHashSet<>();
            base.forEach(cell -> keys.addAll(cell.keySet()));
            for (Rule rule : exclude) {
                Datum.Members unwanted = rule.values().in(bindings);
                checkKeys(rule, keys);
                charge(bindings, base, unwanted);
                base.removeIf(cell -> matches(new Datum.Members(cell), unwanted));
            }
            List<Combination> cells = withIncluded(base, bindings);
            if (cells.isEmpty()) {
                throw new IllegalArgumentException("the matrix has no cells; to leave a job out, use `if`");
            }
            return cells;
        } catch (IllegalArgumentException e) {
            throw new FaultException(origin, e.getMessage());
        }
    }

    private List<Map<String, Datum>> product(Bindings bindings) {
        Map<String, List<Datum>> values = new LinkedHashMap<>();
        long count = axes.isEmpty() && !include.isEmpty() ? 0 : 1;
        for (Map.Entry<String, Formula> axis : axes.entrySet()) {
            Datum value = axis.getValue().in(bindings);
            List<Datum> items = value instanceof Datum.Items list ? list.items() : List.of(value);
            if (items.isEmpty()) {
                throw new IllegalArgumentException("'" + axis.getKey() + "' has no values");
            }
            values.put(axis.getKey(), items);
            count *= items.size();
            checkCount(count);
        }
        List<Map<String, Datum>> cells = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            Map<String, Datum> cell = new LinkedHashMap<>();
            long stride = count;
            for (Map.Entry<String, List<Datum>> axis : values.entrySet()) {
                int size = axis.getValue().size();
                stride /= size;
                cell.put(axis.getKey(), axis.getValue().get((int) (index / stride % size)));
            }
            cells.add(cell);
        }
        return cells;
    }

    /** A rule joins each cell whose own values it would not change. One that joins none is a new cell. */
    private List<Combination> withIncluded(List<Map<String, Datum>> base, Bindings bindings) {
        List<Map<String, Datum>> grown =
                base.stream().<Map<String, Datum>>map(LinkedHashMap::new).toList();
        List<Map<String, Datum>> added = new ArrayList<>();
        for (Rule rule : include) {
            Datum.Members more = rule.values().in(bindings);
            charge(bindings, base, more);
            boolean joined = false;
            for (int i = 0; i < base.size(); i++) {
                Map<String, Datum> own = base.get(i);
                if (agrees(own, more.members())) {
                    joined = true;
                    Map<String, Datum> cell = grown.get(i);
                    more.members().forEach((key, value) -> cell.put(key, own.getOrDefault(key, value)));
                }
            }
            if (!joined) {
                added.add(more.members());
                checkCount((long) base.size() + added.size());
            }
        }
        List<Combination> cells = new ArrayList<>();
        for (int i = 0; i < base.size(); i++) {
            cells.add(Combination.of(grown.get(i), base.get(i).keySet(), bindings.budget()));
        }
        added.forEach(cell -> cells.add(Combination.of(cell, cell.keySet(), bindings.budget())));
        return cells;
    }

    private static boolean agrees(Map<String, Datum> own, Map<String, Datum> more) {
        for (Map.Entry<String, Datum> entry : more.entrySet()) {
            Datum value = own.get(entry.getKey());
            if (value != null && !matches(value, entry.getValue())) {
                return false;
            }
        }
        return true;
    }

    /** Scalars match by their spelling, quoted or not. A map matches one that names only some of its keys. */
    private static boolean matches(@Nullable Datum value, Datum wanted) {
        if (value instanceof Datum.Members map && wanted instanceof Datum.Members part) {
            for (Map.Entry<String, Datum> member : part.members().entrySet()) {
                if (!matches(map.members().get(member.getKey()), member.getValue())) {
                    return false;
                }
            }
            return true;
        }
        if (value instanceof Datum.Items list && wanted instanceof Datum.Items other) {
            return list.items().size() == other.items().size()
                    && IntStream.range(0, list.items().size())
                            .allMatch(i ->
                                    matches(list.items().get(i), other.items().get(i)));
        }
        return value instanceof Datum.Scalar scalar
                && wanted instanceof Datum.Scalar other
                && scalar.text().equals(other.text());
    }

    private static void checkKeys(Rule rule, Set<String> keys) {
        for (String key : rule.values().members().keySet()) {
            if (!keys.contains(key)) {
                throw new FaultException(rule.origin(), "the matrix has no key " + Suggestion.describe(key, keys));
            }
        }
    }

    private static void charge(Bindings bindings, List<Map<String, Datum>> cells, Datum rule) {
        bindings.budget().spend(cells.size() * size(rule) / COMPARISONS_PER_UNIT);
    }

    private static long size(Datum value) {
        if (value instanceof Datum.Scalar scalar) {
            return 1L + scalar.text().length() / 100;
        }
        Collection<Datum> parts = value instanceof Datum.Items list
                ? list.items()
                : ((Datum.Members) value).members().values();
        return 1 + parts.stream().mapToLong(Matrix::size).sum();
    }

    static void checkCount(long cells) {
        if (cells > MAX_CELLS) {
            throw new IllegalArgumentException("the matrix has more than the limit of 1,000 cells");
        }
    }
}
