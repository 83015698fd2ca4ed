package dev.sluice.pipeline.expression;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr.ExprKind;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableCall;
import dev.cel.common.ast.CelMutableExpr.CelMutableComprehension;
import dev.cel.common.ast.CelMutableExpr.CelMutableIdent;
import dev.sluice.yaml.Suggestion;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Walks a parsed expression, checks each name against the scope, and puts a typed variable in its place. */
final class Binder {
    /** Each loop can multiply the size of a type, and the checker has no limit of its own. */
    private static final int MAX_LOOPS = 3;

    private static final long FIRST_NEW_ID = 1_000_000;
    private static final Set<String> TYPE_NAMES = Set.of("bool", "double", "int", "list", "map", "string");

    final Map<String, Reference> variables = new LinkedHashMap<>();
    /** By the id of the text that matches() searches, the size of its pattern. */
    final Map<Long, Integer> searched = new HashMap<>();

    final Set<String> problems = new LinkedHashSet<>();

    private final Scope scope;
    private final Deque<String> loopVariables = new ArrayDeque<>();
    private int loops;
    private long nextId = FIRST_NEW_ID;

    Binder(Scope scope) {
        this.scope = scope;
    }

    void bind(CelMutableExpr node, View view) {
        try {
            Optional<List<String>> path = path(node);
            if (path.isPresent()) {
                String name = "$" + variables.size();
                variables.put(
                        name,
                        new Reference(path.get(), scope.shapeOf(path.get()).kind(), view));
                node.setIdent(CelMutableIdent.create(name));
            } else {
                descend(node, view);
            }
        } catch (IllegalArgumentException e) {
            problems.add(String.valueOf(e.getMessage()));
        }
    }

    private void descend(CelMutableExpr node, View view) {
        switch (node.getKind()) {
            case CALL -> call(node.call(), view);
            case COMPREHENSION -> loop(node.comprehension());
            case SELECT -> {
                path(node.select().operand())
                        .ifPresent(
                                path -> scope.shapeOf(append(path, node.select().field())));
                bind(node.select().operand(), view.isText() ? View.TEXTS : View.COLLECTION);
            }
            case LIST -> node.list().elements().forEach(item -> bind(item, inner(view)));
            case MAP ->
                node.map().entries().forEach(entry -> {
                    bind(entry.key(), View.PLAIN);
                    bind(entry.value(), inner(view));
                });
            case CONSTANT -> {
                if (view == View.RESULT && is(node, CelConstant.Kind.DOUBLE_VALUE)) {
                    spellNumber(node);
                }
            }
            case STRUCT -> throw new IllegalArgumentException("messages cannot be built here; a map is {'key': value}");
            default -> {}
        }
    }

    private static View inner(View collection) {
        return collection == View.RESULT ? View.RESULT : collection == View.TEXTS ? View.TEXT : View.PLAIN;
    }

    private void loop(CelMutableComprehension loop) {
        if (++loops > MAX_LOOPS) {
            throw new IllegalArgumentException("more than the limit of " + MAX_LOOPS + " loops");
        }
        bind(loop.iterRange(), View.COLLECTION);
        loopVariables.push(loop.iterVar());
        loopVariables.push(loop.accuVar());
        bind(loop.loopStep(), View.PLAIN);
        loopVariables.pop();
        loopVariables.pop();
    }

    private void call(CelMutableCall call, View view) {
        List<CelMutableExpr> operands = new ArrayList<>();
        call.target().ifPresent(operands::add);
        operands.addAll(call.args());
        String function = call.function();
        if (call.target().isEmpty()) {
            Habits.function(function).ifPresent(advice -> {
                throw new IllegalArgumentException("there is no " + function + "(); " + advice);
            });
        }
        switch (function) {
            case "_&&_", "_||_", "!_" -> bindAll(operands, View.BOOLEAN);
            case "_-_", "_*_", "_/_", "_%_", "-_" -> bindAll(operands, View.NUMBER);
            case "_+_" -> bindAll(operands, operands.stream().anyMatch(this::isText) ? View.TEXT : View.NUMBER);
            case "_==_", "_!=_" -> equality(operands.get(0), operands.get(1));
            case "_<_", "_<=_", "_>_", "_>=_" -> order(operands);
            case "@in" -> membership(operands.get(0), operands.get(1));
            case "_?_:_" -> choice(call, view);
            case "_[_]" -> {
                View key = viewBeside(keysOf(operands.get(0)));
                bind(operands.get(0), view.isText() ? View.TEXTS : View.COLLECTION);
                bind(operands.get(1), key);
            }
            case "matches" -> search(operands);
            case "contains", "startsWith", "endsWith", "split", "string", "size" -> bindAll(operands, View.TEXT);
            default -> bindAll(operands, View.PLAIN);
        }
    }

    private void bindAll(List<CelMutableExpr> nodes, View view) {
        nodes.forEach(node -> bind(node, view));
    }

    private void equality(CelMutableExpr left, CelMutableExpr right) {
        checkWords(left, List.of(right));
        checkWords(right, List.of(left));
        View ofLeft = viewBeside(List.of(right));
        View ofRight = viewBeside(List.of(left));
        bind(left, ofLeft);
        bind(right, ofRight);
    }

    private void order(List<CelMutableExpr> operands) {
        operands.stream()
                .flatMap(operand -> literal(operand).stream())
                .filter(Numbers::isVersion)
                .findFirst()
                .ifPresent(version -> {
                    throw Numbers.unordered(version);
                });
        bindAll(operands, viewBeside(operands) == View.DECIMAL ? View.ORDERED_DECIMAL : View.NUMBER);
    }

    private void membership(CelMutableExpr item, CelMutableExpr collection) {
        List<CelMutableExpr> candidates = keysOf(collection);
        checkWords(item, candidates);
        Kind kind = kindOf(collection);
        View view = kind == Kind.TEXTS || kind == Kind.MAP || kind == Kind.TEXT_MAP || isText(item)
                ? View.TEXT
                : viewBeside(candidates);
        if (view == View.TEXT) {
            // In [3.9, 3.10] the second is text already, and the first must be so too.
            candidates.forEach(Binder::spellNumber);
        }
        bind(item, view);
        bind(collection, view == View.TEXT ? View.TEXTS : View.COLLECTION);
    }

    private static void spellNumber(CelMutableExpr node) {
        if (is(node, CelConstant.Kind.DOUBLE_VALUE)) {
            node.setConstant(CelConstant.ofValue(
                    BigDecimal.valueOf(node.constant().doubleValue()).toPlainString()));
        } else if (is(node, CelConstant.Kind.INT64_VALUE)) {
            node.setConstant(CelConstant.ofValue(String.valueOf(node.constant().int64Value())));
        }
    }

    private void choice(CelMutableCall call, View view) {
        bind(call.args().get(0), View.BOOLEAN);
        for (int branch = 1; branch <= 2; branch++) {
            CelMutableExpr node = call.args().get(branch);
            bind(node, view);
            if (view == View.RESULT) {
                // Either branch ends as text, so their types need not agree.
                call.setArg(branch, CelMutableExpr.ofCall(nextId++, CelMutableCall.create("dyn", node)));
            }
        }
    }

    private void search(List<CelMutableExpr> operands) {
        String regex = (operands.size() == 2 ? literal(operands.get(1)) : Optional.<String>empty())
                .orElseThrow(() -> new IllegalArgumentException("matches() takes one pattern, written out in quotes"));
        searched.put(operands.get(0).id(), Regexes.size(regex));
        bindAll(operands, View.TEXT);
    }

    /** A test for a word that the value can never be is a slip, and would quietly skip a job. */
    private void checkWords(CelMutableExpr node, List<CelMutableExpr> others) {
        List<String> words = shapeOf(node).words();
        for (String word :
                others.stream().flatMap(other -> literal(other).stream()).toList()) {
            if (!words.isEmpty() && !words.contains(word)) {
                problems.add(String.join(".", path(node).orElseThrow()) + " is never "
                        + Habits.word(word)
                                .filter(words::contains)
                                .map(meant -> "'" + word + "'; write '" + meant + "'")
                                .orElseGet(() -> Suggestion.describe(word, words)));
            }
        }
    }

    /** How to see a value that is compared with these. */
    private View viewBeside(List<CelMutableExpr> others) {
        if (others.stream().anyMatch(this::isText)) {
            return View.TEXT;
        }
        if (others.stream().anyMatch(other -> is(other, CelConstant.Kind.DOUBLE_VALUE))) {
            return View.DECIMAL;
        }
        return switch (others.isEmpty() ? Kind.ANY : kindOf(others.get(0))) {
            case NUMBER -> View.NUMBER;
            case BOOLEAN -> View.BOOLEAN;
            default -> View.PLAIN;
        };
    }

    private static List<CelMutableExpr> keysOf(CelMutableExpr collection) {
        return switch (collection.getKind()) {
            case LIST -> collection.list().elements();
            case MAP ->
                collection.map().entries().stream().map(entry -> entry.key()).toList();
            default -> List.of();
        };
    }

    private boolean isText(CelMutableExpr node) {
        return kindOf(node) == Kind.TEXT;
    }

    private Kind kindOf(CelMutableExpr node) {
        if (node.getKind() == ExprKind.Kind.CONSTANT) {
            return switch (node.constant().getKind()) {
                case STRING_VALUE -> Kind.TEXT;
                case BOOLEAN_VALUE -> Kind.BOOLEAN;
                case INT64_VALUE, DOUBLE_VALUE -> Kind.NUMBER;
                default -> Kind.ANY;
            };
        }
        if (node.getKind() != ExprKind.Kind.CALL || path(node).isPresent()) {
            return shapeOf(node).kind();
        }
        List<CelMutableExpr> arguments = node.call().args();
        return switch (node.call().function()) {
            case "string" -> Kind.TEXT;
            case "split" -> Kind.TEXTS;
            case "_+_" -> arguments.stream().anyMatch(this::isText) ? Kind.TEXT : Kind.ANY;
            case "_?_:_" -> arguments.stream().skip(1).anyMatch(this::isText) ? Kind.TEXT : Kind.ANY;
            default -> Kind.ANY;
        };
    }

    private Shape shapeOf(CelMutableExpr node) {
        try {
            return path(node).map(scope::shapeOf).orElse(Shape.ANY);
        } catch (IllegalArgumentException reportedWhenBound) {
            return Shape.ANY;
        }
    }

    /** The keys of a.b['c'], if the node is no more than that. */
    private Optional<List<String>> path(CelMutableExpr node) {
        return switch (node.getKind()) {
            case IDENT ->
                Optional.of(node.ident().name())
                        .filter(name -> !loopVariables.contains(name) && !TYPE_NAMES.contains(name))
                        .map(List::of);
            case SELECT ->
                node.select().testOnly()
                        ? Optional.empty()
                        : path(node.select().operand())
                                .map(path -> append(path, node.select().field()));
            case CALL ->
                node.call().function().equals("_[_]")
                        ? literal(node.call().args().get(1))
                                .flatMap(key -> path(node.call().args().get(0)).map(path -> append(path, key)))
                        : Optional.empty();
            default -> Optional.empty();
        };
    }

    private static List<String> append(List<String> path, String key) {
        return Stream.concat(path.stream(), Stream.of(key)).toList();
    }

    private static Optional<String> literal(CelMutableExpr node) {
        return is(node, CelConstant.Kind.STRING_VALUE)
                ? Optional.of(node.constant().stringValue())
                : Optional.empty();
    }

    private static boolean is(CelMutableExpr node, CelConstant.Kind kind) {
        return node.getKind() == ExprKind.Kind.CONSTANT && node.constant().getKind() == kind;
    }
}
