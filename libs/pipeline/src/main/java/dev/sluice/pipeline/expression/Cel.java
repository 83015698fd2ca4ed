package dev.sluice.pipeline.expression;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelValidationResult;
import dev.cel.common.CelVarDecl;
import dev.cel.common.types.ListType;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.parser.CelParser;
import dev.cel.parser.CelParserFactory;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The CEL library, set up. Its parser, checker and runtime each take long to load, so each waits for its first use. */
final class Cel {
    private static final int MAX_DEPTH = 32;
    private static final String SPLIT = "string_split";
    private static final CelOptions OPTIONS = CelOptions.current()
            .enablePrattParser(true)
            .enableQuotedIdentifierSyntax(true)
            .enableHeterogeneousNumericComparisons(true)
            .maxParseRecursionDepth(MAX_DEPTH)
            .build();
    private static final CelParser PARSER = CelParserFactory.standardCelParserBuilder()
            .setOptions(OPTIONS)
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .build();
    private static final Pattern NO_OVERLOAD =
            Pattern.compile("found no matching overload for '(.+?)' applied to '(.+?)'.*", Pattern.DOTALL);

    private Cel() {}

    static CelAbstractSyntaxTree parse(String source) {
        return tree(PARSER.parse(source));
    }

    static CelAbstractSyntaxTree check(CelAbstractSyntaxTree parsed, Map<String, Reference> variables) {
        return tree(CelCompilerFactory.standardCelCheckerBuilder()
                .setOptions(OPTIONS)
                .addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(
                        "split",
                        CelOverloadDecl.newMemberOverload(
                                SPLIT, ListType.create(SimpleType.STRING), SimpleType.STRING, SimpleType.STRING)))
                .addVarDeclarations(variables.entrySet().stream()
                        .map(variable -> CelVarDecl.newVarDeclaration(
                                variable.getKey(), variable.getValue().type()))
                        .toList())
                .build()
                .check(parsed));
    }

    static CelRuntime.Program program(CelAbstractSyntaxTree checked) throws CelEvaluationException {
        return Evaluator.RUNTIME.createProgram(checked);
    }

    private static CelAbstractSyntaxTree tree(CelValidationResult result) {
        try {
            return result.getAst();
        } catch (CelValidationException e) {
            throw new IllegalArgumentException(plainly(e.getErrors().get(0).getMessage()), e);
        }
    }

    private static String plainly(String message) {
        if (message.startsWith("expected type 'bool'")) {
            return message + "; test text with != '', and choose with test ? a : b";
        }
        Matcher mismatch = NO_OVERLOAD.matcher(message);
        if (!mismatch.matches()) {
            return message.replace(" (in container '')", "");
        }
        String operator = mismatch.group(1).replaceAll("^[_@]|_$", "");
        String hint = operator.equals("!") ? "; test text with == ''" : "; convert with int(), double() or string()";
        return "'" + operator + "' cannot be applied to " + mismatch.group(2) + hint;
    }

    private static final class Evaluator {
        static final CelRuntime RUNTIME = CelRuntimeFactory.plannerRuntimeBuilder()
                .setOptions(OPTIONS)
                .addFunctionBindings(CelFunctionBinding.from(
                        SPLIT,
                        String.class,
                        String.class,
                        (text, separator) -> List.of(text.split(Pattern.quote(separator), -1))))
                .build();
    }
}
