package dev.sluice.pipeline.expression;

import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import java.util.List;
import java.util.Map;

/** One use of a name such as matrix.gpu.arch. CEL sees it as a variable of its own, with the type that this use needs. */
record Reference(List<String> path, Kind kind, View view) {
    CelType type() {
        return switch (kind) {
            case TEXT -> SimpleType.STRING;
            case BOOLEAN -> view.isText() ? SimpleType.STRING : SimpleType.BOOL;
            // Whole or not, which CEL tells apart, may differ from cell to cell.
            case NUMBER -> view.isText() ? SimpleType.STRING : view == View.BOOLEAN ? SimpleType.INT : SimpleType.DYN;
            case LIST -> ListType.create(SimpleType.DYN);
            case TEXTS -> ListType.create(SimpleType.STRING);
            case MAP -> MapType.create(SimpleType.STRING, SimpleType.DYN);
            case TEXT_MAP -> MapType.create(SimpleType.STRING, SimpleType.STRING);
            case ANY -> SimpleType.DYN;
        };
    }

    Object in(Bindings bindings) {
        return bindings.roots()
                .at(path)
                .map(datum -> view.of(datum, kind == Kind.ANY))
                .orElseGet(this::missing);
    }

    private Object missing() {
        return switch (kind) {
            case LIST, TEXTS -> List.of();
            case MAP, TEXT_MAP -> Map.of();
            case BOOLEAN -> view.isText() ? "" : false;
            default -> view.missing();
        };
    }
}
