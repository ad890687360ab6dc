#include "rules/rule.h"

#include "base/array.h"
#include "base/text.h"
#include "rules/arguments.h"
#include "rules/words.h"

const char *const ACTION_NAMES[] = {
    [ACTION_PARALLEL] = "parallel", [ACTION_SERIAL] = "serial",     [ACTION_DISABLE] = "disable",
    [ACTION_XFAIL] = "xfail",       [ACTION_TIMEOUT] = "timeout",   [ACTION_ISOLATE] = "isolate",
    [ACTION_MODES] = "modes",       [ACTION_ENV] = "env",           [ACTION_PATH] = "path",
    [ACTION_STATIC] = "static",     [ACTION_LOADER] = "loader",     [ACTION_PRELOAD] = "preload",
    [ACTION_RESOURCE] = "resource", [ACTION_SUFFIXED] = "suffixed", [ACTION_MODE] = "mode",
    [ACTION_EXTERNAL] = "external", [ACTION_CWD] = "cwd",           [ACTION_START] = "start",
    [ACTION_SCRIPT] = "script",     [ACTION_NOTEBOOK] = "notebook", [ACTION_COMMAND] = "command",
    [ACTION_TESTPATH] = "testpath", [ACTION_VALUES] = "values",     [ACTION_AFTER] = "after",
    [ACTION_COUNT] = NULL,
};

static bool is_if(const Word *word) {
    return !word->quoted && g_ascii_strcasecmp(word->text, "if") == 0;
}

static bool read_conditions(Rule *rule, const GPtrArray *words, guint first, GError **error) {
    if (first == words->len)
        return fail(error, "'if' needs a condition, as in: if mode=pir");
    if (rule->action == ACTION_MODE || rule->action == ACTION_EXTERNAL ||
        rule->action == ACTION_TESTPATH)
        return fail(error, "%s takes no condition; remove the 'if' part",
                    ACTION_NAMES[rule->action]);
    bool chooses_columns = rule->action == ACTION_MODES || rule->action == ACTION_SUFFIXED;
    for (guint i = first; i < words->len; i++) {
        g_autofree char *text = word_value(words->pdata[i]);
        Condition *condition = condition_parse(text, error);
        if (!condition)
            return false;
        g_ptr_array_add(rule->conditions, condition);
        if (chooses_columns && (condition->key == KEY_MODE || condition->key == KEY_TO_STATIC))
            return fail(error, "%s chooses the columns, so only platform and paddle can limit it",
                        ACTION_NAMES[rule->action]);
    }
    return true;
}

static bool read_words(Rule *rule, const GPtrArray *words, GError **error) {
    const Word *subject = array_at(words, 1);
    if (!subject || is_if(subject) || !*subject->text)
        return fail(error, "%s needs %s; write: %s", ACTION_NAMES[rule->action],
                    rule->action == ACTION_MODE || rule->action == ACTION_COMMAND ? "a name"
                    : rule->action == ACTION_TESTPATH                             ? "a folder"
                                                                                  : "a pattern",
                    arguments_usage(rule->action));
    rule->subject = rule->action == ACTION_MODE       ? g_ascii_strdown(subject->text, -1)
                    : rule->action == ACTION_TESTPATH ? word_value(subject)
                                                      : g_strdup(subject->text);
    rule->subject_span = (Span){subject->start, subject->end};
    guint next = 2;
    for (; next < words->len && !is_if(words->pdata[next]); next++) {
        const Word *word = words->pdata[next];
        g_ptr_array_add(rule->arguments, arguments_is_glob(rule->action, word->text)
                                             ? g_strdup(word->text)
                                             : word_value(word));
        if (rule->argument_spans)
            g_array_append_vals(rule->argument_spans, &(Span){word->start, word->end}, 1);
    }
    return arguments_read(rule, error) &&
           (next == words->len || read_conditions(rule, words, next + 1, error));
}

bool rule_parse(const char *line, Location where, Rule **result, GError **error) {
    *result = NULL;
    const char *comment;
    g_autoptr(GPtrArray) words = words_split(line, &comment, error);
    if (!words || !words->len)
        return words != NULL;
    int action = word_choose(((Word *)words->pdata[0])->text, ACTION_NAMES, "action", error);
    if (action < 0)
        return false;
    g_autoptr(Rule) rule = g_new0(Rule, 1);
    rule->action = action;
    rule->where = where;
    rule->rtol = rule->atol = -1;
    rule->arguments = array_of_strings();
    rule->conditions = g_ptr_array_new_with_free_func((GDestroyNotify)condition_free);
    if (action == ACTION_AFTER)
        rule->argument_spans = g_array_new(FALSE, FALSE, sizeof(Span));
    rule->reason = g_strstrip(g_strdup(comment));
    if (!read_words(rule, words, error))
        return false;
    *result = g_steal_pointer(&rule);
    return true;
}

void rule_free(Rule *rule) {
    g_free(rule->subject);
    g_ptr_array_unref(rule->arguments);
    g_ptr_array_unref(rule->conditions);
    g_clear_pointer(&rule->argument_spans, g_array_unref);
    g_clear_pointer(&rule->predecessors, g_ptr_array_unref);
    g_free(rule->reason);
    g_free(rule->until);
    g_free(rule->variable);
    g_free(rule);
}

char *rule_effect(const Rule *rule) {
    g_autofree char *arguments = array_join(rule->arguments, rule->variable ? "," : " ");
    if (rule->variable)
        return g_strdup_printf("resource %s=%s count=%d", rule->variable, arguments, rule->count);
    return g_strconcat(ACTION_NAMES[rule->action], *arguments ? " " : "", arguments, NULL);
}

const char *location_name(Location where) {
    return text_interned("%s:%d", where.file, where.line);
}

const char *rule_cwd_folder(const Rule *rule) {
    const char *choice = rule->action == ACTION_CWD ? rule->arguments->pdata[0] : "root";
    return g_str_equal(choice, "root") || g_str_equal(choice, "file") ? NULL : choice;
}
