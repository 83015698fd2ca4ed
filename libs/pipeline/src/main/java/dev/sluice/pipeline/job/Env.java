package dev.sluice.pipeline.job;

import dev.sluice.events.Work;
import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.FaultException;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.pipeline.expression.Variables;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An env: map. */
public record Env(Map<String, Setting<String>> variables) {
    /** @param taken the variables that inputs and the matrix set, as far as they are known yet */
    public static Env read(Value env, Scope scope, Set<String> taken) {
        Map<String, Setting<String>> variables = new LinkedHashMap<>();
        for (Value.Entry entry : env.entries()) {
            entry.key().as(Work::checkedVariable);
            if (taken.contains(entry.name())) {
                entry.key().fault(collision(entry.name()));
            }
            variables.put(entry.name(), scope.setting(entry.value(), Variables::value));
        }
        return new Env(variables);
    }

    public Map<String, String> in(Bindings bindings, Set<String> taken) {
        Map<String, String> values = new LinkedHashMap<>();
        variables.forEach((name, value) -> {
            if (taken.contains(name)) {
                throw new FaultException(value.origin(), collision(name));
            }
            values.put(name, value.in(bindings).orElse(""));
        });
        return values;
    }

    /** For the pipeline's variables, which are read before its jobs. */
    List<Fault> collisions(Set<String> taken) {
        return variables.entrySet().stream()
                .filter(variable -> taken.contains(variable.getKey()))
                .map(variable -> variable.getValue().origin().fault(collision(variable.getKey())))
                .toList();
    }

    private static String collision(String name) {
        return name + " is already set by " + (name.startsWith(Variables.INPUT) ? "an input" : "the matrix");
    }
}
