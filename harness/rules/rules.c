#include "rules/rules.h"

#include "base/array.h"
#include "base/files.h"
#include "base/glob.h"
#include "base/places.h"
#include "rules/words.h"

Rules *rules_new(void) {
    Rules *rules = g_new(Rules, 1);
    rules->files = array_of_strings();
    rules->rules = g_ptr_array_new_with_free_func((GDestroyNotify)rule_free);
    rules->patterns = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free);
    rules->modes = g_array_new(TRUE, TRUE, sizeof(Mode));
    rules->texts = table_by_string(g_free);
    rules->lists = g_ptr_array_new_with_free_func((GDestroyNotify)lists_free);
    rules->literal = table_by_string((GDestroyNotify)g_ptr_array_unref);
    rules->wild = g_ptr_array_new();
    for (const Mode *mode = BUILT_IN_MODES; mode->name; mode++)
        g_array_append_vals(rules->modes, mode, 1);
    return rules;
}

void rules_free(Rules *rules) {
    g_ptr_array_unref(rules->files);
    g_ptr_array_unref(rules->rules);
    g_ptr_array_unref(rules->patterns);
    g_array_unref(rules->modes);
    g_hash_table_unref(rules->texts);
    g_ptr_array_unref(rules->lists);
    g_hash_table_unref(rules->literal);
    g_ptr_array_unref(rules->wild);
    g_free(rules);
}

const Mode *rules_mode(const Rules *rules, const char *name, GError **error) {
    return mode_find(&g_array_index(rules->modes, Mode, 0), name, error);
}

bool rules_have(const Rules *rules, Action action) {
    EACH (Rule, rule, rules->rules)
        if (rule->action == action)
            return true;
    return false;
}

static bool add_mode(Rules *rules, Rule *rule, GError **error) {
    if (rule->subject[strspn(rule->subject, G_CSET_a_2_z G_CSET_DIGITS "_-")])
        return fail(error,
                    "'%s' cannot name a mode; use letters, digits, _ and - (to choose the modes "
                    "of some files, write: modes PATTERN MODE...)",
                    rule->subject);
    if (rules_mode(rules, rule->subject, NULL))
        return fail(error, "there is a mode '%s' already; choose another name", rule->subject);
    Mode mode = {g_intern_string(rule->subject),
                 (const char *const *)array_vector(rule->arguments)};
    g_array_append_val(rules->modes, mode);
    return true;
}

static bool add_pattern(Rules *rules, const Rule *rule, const ListEntry *entry, Location where,
                        GError **error) {
    Pattern *pattern = pattern_new(rule, entry ? entry->glob : rule->subject, where, error);
    if (!pattern)
        return false;
    pattern->entry = entry;
    pattern->order = rules->patterns->len;
    g_ptr_array_add(rules->patterns, pattern);

    g_autofree char *literal = glob_literal(pattern->file_glob);
    GPtrArray *shelf = rules->wild;
    if (literal && !g_str_has_prefix(literal, "./")) {
        shelf = g_hash_table_lookup(rules->literal, literal);
        if (!shelf)
            g_hash_table_insert(rules->literal, g_strdup(literal), shelf = g_ptr_array_new());
    }
    g_ptr_array_add(shelf, pattern);
    return true;
}

static const List *find_list(Rules *rules, const char *typed, const char *name, GError **error) {
    g_autofree char *absolute = place_absolute(typed);
    g_autofree char *path = path_relative(absolute, place_root());
    char *text = g_hash_table_lookup(rules->texts, path);
    if (!text) {
        if (!(text = source_read(path, error)))
            return NULL;
        g_hash_table_insert(rules->texts, g_strdup(path), text);
    }
    g_autoptr(List) list = lists_parse(text, path, name, error);
    if (!list)
        return NULL;
    EACH (List, known, rules->lists)
        if (known->path == list->path && g_strcmp0(known->name, list->name) == 0)
            return known;
    g_ptr_array_add(rules->lists, list);
    return g_steal_pointer(&list);
}

static bool add_list(Rules *rules, Rule *rule, GError **error) {
    g_autofree char *path = word_value(&(Word){rule->subject + 1});
    char *name = strrchr(path, ':');
    if (name)
        *name++ = '\0';
    if (!*path || g_str_has_suffix(path, ":"))
        return fail(error, "'%s' names no list; write @FILE or @FILE:NAME", rule->subject);
    if (!(rule->list = find_list(rules, path, name, error)))
        return false;
    EACH (ListEntry, entry, rule->list->entries) {
        Location where = {rule->list->path, entry->line};
        if (!entry->sentinel && !add_pattern(rules, rule, entry, where, error))
            return fail_prefix(error, "%s: ", location_name(where));
    }
    return true;
}

static bool add_predecessors(Rule *rule, size_t offset, GError **error) {
    rule->predecessors = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free);
    for (guint i = 0; i < rule->arguments->len; i++) {
        Pattern *pattern = pattern_new(rule, rule->arguments->pdata[i], rule->where, error);
        if (!pattern)
            return false;
        Span span = g_array_index(rule->argument_spans, Span, i);
        pattern->argument = rule->arguments->pdata[i];
        pattern->argument_span = (Span){span.start + offset, span.end + offset};
        g_ptr_array_add(rule->predecessors, pattern);
    }
    return true;
}

static bool add_line(Rules *rules, const char *line, size_t offset, Location where,
                     GError **error) {
    Rule *rule;
    if (!rule_parse(line, where, &rule, error))
        return false;
    if (!rule)
        return true;
    rule->subject_span.start += offset;
    rule->subject_span.end += offset;
    g_ptr_array_add(rules->rules, rule);
    if (rule->action == ACTION_MODE)
        return add_mode(rules, rule, error);
    if (rule->action == ACTION_TESTPATH)
        return true;
    if (rule->action == ACTION_AFTER && !add_predecessors(rule, offset, error))
        return false;
    if (rule->action == ACTION_COMMAND &&
        !g_regex_match_simple("^\\w[\\w.+-]*$", rule->subject, 0, 0))
        return fail(error,
                    "'%s' cannot name a command; use letters, digits and . + - _, as in: command "
                    "train {python} train.py",
                    rule->subject);
    return rule->subject[0] == '@' ? add_list(rules, rule, error)
                                   : add_pattern(rules, rule, NULL, where, error);
}

bool rules_add_text(Rules *rules, const char *text, const char *path, GError **error) {
    if (array_has_string(rules->files, path))
        return true;
    g_ptr_array_add(rules->files, g_strdup(path));
    g_hash_table_insert(rules->texts, g_strdup(path), g_strdup(text));
    Location where = {g_intern_string(path), 1};
    for (const char *at = source_start(text); *at; at = source_next_line(at), where.line++) {
        g_autofree char *line = g_strndup(at, source_line_end(at) - at);
        if (!add_line(rules, line, at - text, where, error))
            return fail_prefix(error, "%s: ", location_name(where));
    }
    return true;
}

static bool names_known_modes(const Rules *rules, const Rule *rule, GError **error) {
    EACH (char, name, rule->arguments)
        if (rule->action == ACTION_MODES && !rules_mode(rules, name, error))
            return false;
    EACH (Condition, condition, rule->conditions)
        for (char **name = condition->values; condition->key == KEY_MODE && *name; name++)
            if (!rules_mode(rules, *name, error))
                return false;
    return true;
}

bool rules_check_modes(const Rules *rules, GError **error) {
    EACH (Rule, rule, rules->rules)
        if (!names_known_modes(rules, rule, error))
            return fail_prefix(error, "%s: ", location_name(rule->where));
    return true;
}

static bool add_file(Rules *rules, const char *typed, GError **error) {
    g_autofree char *path = place_in_root(typed);
    g_autofree char *text = source_read(path, error);
    return text && rules_add_text(rules, text, path, error);
}

static bool add_folder(Rules *rules, const char *folder, GError **error) {
    g_autoptr(GPtrArray) names = folder_names(folder, error);
    EACH (char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (is_rule_file(name) && !add_file(rules, path, error))
            return false;
    }
    return names != NULL;
}

Rules *rules_load(char **sources, GError **error) {
    g_autoptr(Rules) rules = rules_new();
    g_autofree char *usual = place_absolute("rules");
    char *defaults[] = {g_file_test(usual, G_FILE_TEST_IS_DIR) ? usual : NULL, NULL};
    for (char **source = sources ? sources : defaults; *source; source++) {
        bool is_folder = g_file_test(*source, G_FILE_TEST_IS_DIR);
        if (!(is_folder ? add_folder : add_file)(rules, *source, error))
            return NULL;
    }
    return rules_check_modes(rules, error) ? g_steal_pointer(&rules) : NULL;
}

static int compare_order(const void *a, const void *b) {
    return (int)(*(Pattern *const *)a)->order - (int)(*(Pattern *const *)b)->order;
}

GPtrArray *rules_for_file(const Rules *rules, const char *path) {
    g_autofree char *stem = path_stem(path);
    g_autofree char *name = g_path_get_basename(path);
    const char *keys[] = {stem, name, path};
    GPtrArray *matching = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        GPtrArray *shelf = g_hash_table_lookup(rules->literal, keys[i]);
        if (shelf && (i == 0 || !g_str_equal(keys[i], keys[i - 1])))
            g_ptr_array_extend(matching, shelf, NULL, NULL);
    }
    EACH (Pattern, pattern, rules->wild)
        if (pattern_matches_file(pattern, path, stem))
            g_ptr_array_add(matching, pattern);
    g_ptr_array_sort(matching, compare_order);
    return matching;
}
