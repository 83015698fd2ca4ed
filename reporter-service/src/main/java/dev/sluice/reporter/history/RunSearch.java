package dev.sluice.reporter.history;

import dev.sluice.settings.RepositoryPattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.hibernate.Session;
import org.hibernate.query.NativeQuery;

/**
 * The SQL for a page of runs. Each filter has an index for its rare values. Common values that seldom meet are sought in
 * run_newest, which holds every filtered column, so that only the page's own rows are read from the table.
 */
final class RunSearch {
    private static final String NEWEST_FIRST = " order by created_at desc, id desc";

    private final List<String> conditions = new ArrayList<>(List.of("true"));
    private final Map<String, Object> values = new HashMap<>();

    RunSearch(RunFilter filter) {
        String visible = visible(filter.visible());
        conditions.add(visible);
        filter.repository().ifPresent(name -> equal("repository", name.toLowerCase(Locale.ROOT)));
        filter.pipeline().ifPresent(name -> equal("pipeline", name));
        filter.branch().ifPresent(name -> equal("branch", name));
        filter.pr().ifPresent(number -> equal("pr", number));
        among("state", filter.states());
        among("trigger", filter.triggers());
        filter.sha().ifPresent(start -> add("sha like :sha", "sha", start + "%"));
        filter.before()
                .ifPresent(run -> add(
                        "(created_at, id) < (select created_at, id from run where id = :other and " + visible + ")",
                        "other",
                        run.value()));
    }

    List<RunRow> rows(Session database) {
        return query(database, "", RunRow.class).setReadOnly(true).list();
    }

    /** @param prefix such as "explain " */
    <T> NativeQuery<T> query(Session database, String prefix, Class<T> type) {
        // The best index depends on the values, so a plan that is kept for any value is slow for some.
        database.createNativeQuery("select set_config('plan_cache_mode', 'force_custom_plan', true)", String.class)
                .getSingleResult();
        String ids = "select id from run where " + String.join(" and ", conditions) + NEWEST_FIRST + " limit "
                + History.PAGE_SIZE;
        NativeQuery<T> query = database.createNativeQuery(
                prefix + "select * from run where id = any(array(" + ids + "))" + NEWEST_FIRST, type);
        values.forEach(query::setParameter);
        return query;
    }

    private String visible(List<RepositoryPattern> patterns) {
        StringJoiner any = new StringJoiner(" or ", "(", ")").setEmptyValue("true");
        for (RepositoryPattern pattern : patterns) {
            String parameter = "visible" + values.size();
            String text = pattern.text().toLowerCase(Locale.ROOT);
            any.add((pattern.isWildcard() ? "split_part(repository, '/', 1)" : "repository") + " = :" + parameter);
            values.put(parameter, text.replace("/*", ""));
        }
        return any.toString();
    }

    private void equal(String column, Object value) {
        add(column + " = :" + column, column, value);
    }

    private void among(String column, Set<? extends Enum<?>> choices) {
        if (!choices.isEmpty()) {
            add(
                    column + " in (:" + column + ")",
                    column,
                    choices.stream().map(Enum::name).toList());
        }
    }

    private void add(String condition, String parameter, Object value) {
        conditions.add(condition);
        values.put(parameter, value);
    }
}
