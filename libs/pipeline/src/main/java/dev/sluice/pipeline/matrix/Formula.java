package dev.sluice.pipeline.matrix;

import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.Datum;
import dev.sluice.pipeline.expression.Kind;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Shape;
import dev.sluice.pipeline.expression.Template;
import dev.sluice.pipeline.expression.Variables;
import dev.sluice.yaml.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A value in a matrix as it is written, which may hold expressions. */
sealed interface Formula {
    Datum in(Bindings bindings);

    Shape shape();

    boolean isConstant();

    /** @param scope none for data, in which ${{ }} is text like any other */
    static Formula read(Value value, Optional<Scope> scope) {
        if (value.isList()) {
            return new ListOf(
                    value.items().stream().map(item -> read(item, scope)).toList());
        }
        if (value.isMap()) {
            Map<String, Formula> members = new LinkedHashMap<>();
            for (Value.Entry entry : value.entries()) {
                entry.key().as(Variables::key);
                members.put(entry.name(), read(entry.value(), scope));
            }
            return new MapOf(members);
        }
        String text = value.as(Variables::value).orElse("");
        return scope.filter(present -> text.contains(Template.OPEN))
                .flatMap(present -> present.template(value))
                .<Formula>map(Computed::new)
                .orElseGet(() -> new Literal(value.isQuoted() ? Datum.text(text) : Datum.unquoted(text)));
    }

    record Literal(Datum.Scalar value) implements Formula {
        @Override
        public Datum in(Bindings bindings) {
            return value;
        }

        @Override
        public Shape shape() {
            return value.text().isEmpty() ? Shape.ANY : Shape.of(value.kind());
        }

        @Override
        public boolean isConstant() {
            return true;
        }
    }

    record Computed(Template template) implements Formula {
        @Override
        public Datum in(Bindings bindings) {
            return template.evaluate(bindings);
        }

        @Override
        public Shape shape() {
            return Shape.ANY;
        }

        @Override
        public boolean isConstant() {
            return false;
        }
    }

    record ListOf(List<Formula> items) implements Formula {
        @Override
        public Datum in(Bindings bindings) {
            return new Datum.Items(items.stream().map(item -> item.in(bindings)).toList());
        }

        @Override
        public Shape shape() {
            return Shape.of(Kind.LIST);
        }

        @Override
        public boolean isConstant() {
            return items.stream().allMatch(Formula::isConstant);
        }
    }

    record MapOf(Map<String, Formula> members) implements Formula {
        @Override
        public Datum.Members in(Bindings bindings) {
            Map<String, Datum> values = new LinkedHashMap<>();
            members.forEach((key, member) -> values.put(key, member.in(bindings)));
            return new Datum.Members(values);
        }

        @Override
        public Shape shape() {
            Map<String, Shape> shapes = new LinkedHashMap<>();
            members.forEach((key, member) -> shapes.put(key, member.shape()));
            return Shape.map(shapes);
        }

        @Override
        public boolean isConstant() {
            return members.values().stream().allMatch(Formula::isConstant);
        }
    }
}
