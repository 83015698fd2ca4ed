package dev.sluice.pipeline.expression;

import dev.sluice.yaml.Origin;
import dev.sluice.yaml.Suggestion;
import dev.sluice.yaml.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** The names that expressions may use in one part of a file. It reads that part's values, compiling each expression once. */
public final class Scope {
    private static final int MAX_COMPILED = 1_000;
    private static final List<String> ROOTS = List.of(Bindings.EVENT, Bindings.INPUTS, Bindings.MATRIX, Bindings.NEEDS);

    private record Source(String text, View view) {}

    private final Map<String, Shape> roots;
    private final AtomicInteger compiledInFile;
    private final Map<List<String>, Origin> used;
    private final Map<Source, Expression> compiled = new HashMap<>();

    private Scope(Map<String, Shape> roots, AtomicInteger compiledInFile, Map<List<String>, Origin> used) {
        this.roots = roots;
        this.compiledInFile = compiledInFile;
        this.used = used;
    }

    public static Scope ofFile(Shape inputs) {
        return new Scope(
                Map.of(Bindings.EVENT, EventFacts.SHAPE, Bindings.INPUTS, inputs),
                new AtomicInteger(),
                new LinkedHashMap<>());
    }

    /** Starts the scope of a job's cells, with a usage of its own. */
    public Scope withMatrix(Shape matrix) {
        return with(Bindings.MATRIX, matrix, new LinkedHashMap<>());
    }

    public Scope withNeeds(List<String> jobs) {
        Map<String, Shape> needs = new LinkedHashMap<>();
        jobs.forEach(job -> needs.put(job, Need.SHAPE));
        return with(Bindings.NEEDS, Shape.map(needs), used);
    }

    private Scope with(String root, Shape shape, Map<List<String>, Origin> usage) {
        Map<String, Shape> more = new HashMap<>(roots);
        more.put(root, shape);
        return new Scope(more, compiledInFile, usage);
    }

    public Usage usage() {
        return new Usage(Collections.unmodifiableMap(new LinkedHashMap<>(used)));
    }

    /** The converter throws {@link IllegalArgumentException}: now for plain text, and for the rest once it is expanded. */
    public <T> Setting<T> setting(Value value, Function<String, T> converter) {
        Function<String, Optional<T>> unlessEmpty =
                text -> text.isEmpty() ? Optional.empty() : Optional.of(converter.apply(text));
        if (value.text().filter(text -> text.contains(Template.OPEN)).isEmpty()) {
            return constant(value, value.as(unlessEmpty).flatMap(Function.identity()));
        }
        return template(value)
                .map(template -> {
                    template.expressions().stream()
                            .filter(Expression::givesCollection)
                            .forEach(expression -> value.fault(
                                    String.valueOf(expression.notText().getMessage())));
                    return new Setting<T>(
                            value.origin(),
                            template.expressions(),
                            bindings -> unlessEmpty.apply(template.render(bindings)));
                })
                .orElseGet(() -> Setting.absent(value));
    }

    /** An expression, bare or within ${{ }}. */
    public Setting<Boolean> condition(Value value) {
        return value.as(text -> {
                    if (!text.contains(Template.OPEN)) {
                        return compile(text, View.BOOLEAN, value);
                    }
                    String whole = text.strip();
                    if (!whole.startsWith(Template.OPEN)
                            || Spelling.end(whole, Template.OPEN.length()) != whole.length() - 2) {
                        throw new IllegalArgumentException("a condition is one expression; leave out ${{ }}");
                    }
                    return compile(whole.substring(Template.OPEN.length(), whole.length() - 2), View.BOOLEAN, value);
                })
                .map(test ->
                        new Setting<>(value.origin(), List.of(test), bindings -> Optional.of(test.holds(bindings))))
                .orElseGet(() -> Setting.absent(value));
    }

    public Optional<Template> template(Value value) {
        return value.as(text -> split(text, value));
    }

    private static <T> Setting<T> constant(Value value, Optional<T> constant) {
        return new Setting<>(value.origin(), List.of(), bindings -> constant);
    }

    private Template split(String text, Value value) {
        List<String> literals = new ArrayList<>();
        List<Expression> expressions = new ArrayList<>();
        int from = 0;
        for (int open = text.indexOf(Template.OPEN); open >= 0; open = text.indexOf(Template.OPEN, from)) {
            int start = open + Template.OPEN.length();
            int end = Spelling.end(text, start);
            if (end < 0) {
                throw new IllegalArgumentException("${{ has no }} to close it");
            }
            try {
                expressions.add(compile(text.substring(start, end), View.RESULT, value));
                literals.add(text.substring(from, open));
            } catch (IllegalArgumentException e) {
                value.fault(String.valueOf(e.getMessage()));
            }
            from = end + 2;
        }
        literals.add(text.substring(from));
        return new Template(value.origin(), literals, expressions);
    }

    private Expression compile(String text, View view, Value value) {
        Expression expression = compiled.computeIfAbsent(
                new Source(text.strip(), view), source -> Expression.compile(source.text(), this, view));
        expression.paths().forEach(path -> used.putIfAbsent(path, value.origin()));
        return expression;
    }

    void countCompiled() {
        if (compiledInFile.incrementAndGet() > MAX_COMPILED) {
            throw new IllegalArgumentException("the file has more than the limit of 1,000 expressions");
        }
    }

    /** Throws {@link IllegalArgumentException} for a name that cannot be read here. */
    Shape shapeOf(List<String> path) {
        String root = path.get(0);
        Shape shape = roots.get(root);
        if (shape == null) {
            throw new IllegalArgumentException(
                    ROOTS.contains(root)
                            ? root + " cannot be used here, since this is worked out before "
                                    + (root.equals(Bindings.NEEDS) ? "any job has run" : "there are cells")
                            : "unknown name "
                                    + Habits.name(path)
                                            .map(advice -> "'" + root + "'; " + advice)
                                            .orElseGet(() -> Suggestion.describe(root, ROOTS)));
        }
        for (int depth = 1; depth < path.size() && shape.kind() != Kind.ANY; depth++) {
            Shape member = shape.kind() == Kind.TEXT_MAP
                    ? Shape.of(Kind.TEXT)
                    : shape.members().get(path.get(depth));
            if (member == null) {
                throw new IllegalArgumentException(unknown(
                        String.join(".", path.subList(0, depth)),
                        path.get(depth),
                        shape.members().keySet()));
            }
            shape = member;
        }
        return shape;
    }

    private static String unknown(String parent, String key, Set<String> known) {
        String what = switch (parent) {
            case Bindings.INPUTS -> "unknown input ";
            case Bindings.NEEDS -> "this job's needs do not list ";
            default -> parent + " has no key ";
        };
        boolean subtraction = key.contains("-") && known.contains(key.substring(0, key.indexOf('-')));
        return what
                + (subtraction
                        ? "'" + key + "'; to subtract, put spaces around the minus"
                        : Suggestion.describe(key, known));
    }
}
