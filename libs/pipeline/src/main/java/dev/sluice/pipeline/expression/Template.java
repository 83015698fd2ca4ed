package dev.sluice.pipeline.expression;

import dev.sluice.yaml.Origin;
import java.util.List;

/** Text with expressions in it. There is one more literal than expressions, and they take turns. */
public final class Template {
    public static final String OPEN = "${{";

    private final Origin origin;
    private final List<String> literals;
    private final List<Expression> expressions;

    Template(Origin origin, List<String> literals, List<Expression> expressions) {
        this.origin = origin;
        this.literals = literals;
        this.expressions = expressions;
    }

    /** Throws {@link FaultException}. A lone expression keeps its type, and may give a list or a map. */
    public Datum evaluate(Bindings bindings) {
        try {
            return isLone() ? expressions.get(0).evaluate(bindings) : Datum.text(render(bindings));
        } catch (IllegalArgumentException e) {
            throw new FaultException(origin, e.getMessage());
        }
    }

    String render(Bindings bindings) {
        StringBuilder text = new StringBuilder(literals.get(0));
        for (int i = 0; i < expressions.size(); i++) {
            if (!(expressions.get(i).evaluate(bindings) instanceof Datum.Scalar value)) {
                throw expressions.get(i).notText();
            }
            bindings.budget()
                    .spend(1L + (value.text().length() + literals.get(i).length()) / Budget.CHARACTERS_PER_UNIT);
            text.append(value.text()).append(literals.get(i + 1));
        }
        bindings.budget().spend(literals.get(expressions.size()).length() / Budget.CHARACTERS_PER_UNIT);
        return text.toString();
    }

    List<Expression> expressions() {
        return expressions;
    }

    boolean isLone() {
        return expressions.size() == 1 && literals.stream().allMatch(String::isBlank);
    }
}
