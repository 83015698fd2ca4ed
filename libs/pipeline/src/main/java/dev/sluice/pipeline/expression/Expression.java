package dev.sluice.pipeline.expression;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelErrorCode;
import dev.cel.common.CelMutableAst;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.types.CelKind;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.sluice.yaml.Scalars;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One checked CEL expression. What is wrong with it is an {@link IllegalArgumentException}. */
final class Expression {
    static final int MAX_LENGTH = 1_000;

    private final String source;
    private final Map<String, Reference> variables;
    private final Map<Long, Integer> searched;
    /** Null for a lone name, as most expressions are: those need neither the checker nor the runtime. */
    private final @Nullable CelAbstractSyntaxTree checked;

    private volatile CelRuntime.@Nullable Program program;

    private Expression(String source, Binder binder, @Nullable CelAbstractSyntaxTree checked) {
        this.source = source;
        this.variables = binder.variables;
        this.searched = binder.searched;
        this.checked = checked;
    }

    static Expression compile(String source, Scope scope, View view) {
        try {
            if (source.isEmpty() || source.length() > MAX_LENGTH) {
                throw new IllegalArgumentException("an expression has from 1 to a limit of 1,000 characters");
            }
            CelMutableAst tree = CelMutableAst.fromCelAst(Cel.parse(Spelling.forCel(source)));
            Binder binder = new Binder(scope);
            binder.bind(tree.expr(), view);
            if (!binder.problems.isEmpty()) {
                throw new IllegalArgumentException(String.join("; and ", binder.problems));
            }
            if (view == View.RESULT
                    && tree.expr().getKind() == CelExpr.ExprKind.Kind.IDENT
                    && binder.variables.size() == 1) {
                return new Expression(source, binder, null);
            }
            scope.countCompiled();
            CelAbstractSyntaxTree checked = Cel.check(tree.toParsedAst(), binder.variables);
            CelKind result = checked.getResultType().kind();
            if (view == View.BOOLEAN && result != CelKind.BOOL && result != CelKind.DYN) {
                throw notBoolean();
            }
            return new Expression(source, binder, checked);
        } catch (IllegalArgumentException e) {
            throw within(source, e);
        }
    }

    Stream<List<String>> paths() {
        return variables.values().stream().map(Reference::path);
    }

    boolean givesCollection() {
        if (checked != null) {
            return checked.getResultType().kind() == CelKind.LIST
                    || checked.getResultType().kind() == CelKind.MAP;
        }
        return EnumSet.of(Kind.LIST, Kind.TEXTS, Kind.MAP, Kind.TEXT_MAP).contains(lone().kind());
    }

    IllegalArgumentException notText() {
        return within(
                source, new IllegalArgumentException("this is a list or a map, where text is needed; pick one member"));
    }

    boolean holds(Bindings bindings) {
        if (evaluate(bindings) instanceof Datum.Scalar result && result.kind() == Kind.BOOLEAN) {
            return Boolean.parseBoolean(result.text());
        }
        throw within(source, notBoolean());
    }

    Datum evaluate(Bindings bindings) {
        try {
            return checked == null
                    ? bindings.roots().at(lone().path()).orElse(Datum.text(""))
                    : datum(run(checked, bindings));
        } catch (CelEvaluationException | IllegalArgumentException e) {
            throw within(source, e);
        }
    }

    private Object run(CelAbstractSyntaxTree tree, Bindings bindings) throws CelEvaluationException {
        CelRuntime.Program ready = program;
        if (ready == null) {
            ready = Cel.program(tree);
            program = ready;
        }
        Budget budget = bindings.budget();
        return ready.trace(
                name -> Optional.ofNullable(variables.get(name)).map(variable -> variable.in(bindings)),
                (node, value) -> {
                    budget.spendOn(value);
                    Integer pattern = searched.get(node.id());
                    if (pattern != null && value instanceof String text) {
                        budget.spend((long) pattern * (1L + text.length() / Budget.CHARACTERS_PER_UNIT));
                    }
                });
    }

    private Reference lone() {
        return variables.values().iterator().next();
    }

    private static Datum datum(@Nullable Object value) {
        if (value instanceof String text) {
            return Datum.text(text);
        }
        if (value instanceof Double number) {
            return Datum.unquoted(Numbers.spell(number));
        }
        if (value instanceof Boolean || value instanceof Number) {
            return Datum.unquoted(value.toString());
        }
        if (value instanceof Collection<?> items) {
            return new Datum.Items(items.stream().map(Expression::datum).toList());
        }
        if (value instanceof Map<?, ?> map) {
            Map<String, Datum> members = new LinkedHashMap<>();
            map.forEach((key, member) -> members.put(String.valueOf(key), datum(member)));
            return new Datum.Members(members);
        }
        throw new IllegalArgumentException("the result is not text, a number or a boolean; for nothing, write ''");
    }

    private static IllegalArgumentException notBoolean() {
        return new IllegalArgumentException("a condition must be true or false; test text with != ''");
    }

    private static IllegalArgumentException within(String source, Exception cause) {
        String message = String.valueOf(cause.getMessage()).replaceFirst("^evaluation error[^:]*(:\\d+)?: ", "");
        if (cause instanceof CelEvaluationException failure
                && failure.getErrorCode() == CelErrorCode.ATTRIBUTE_NOT_FOUND) {
            message = "no such key: " + message;
        }
        // CEL quotes values whole, and an output may be long.
        message = message.replace("For input string: ", "cannot convert the text ");
        String shown = message.length() > 600 ? message.substring(0, 600) + "..." : message;
        return new IllegalArgumentException(
                "in " + Scalars.quote(source) + ": " + shown.replaceAll("\\p{Cntrl}", " "), cause);
    }
}
