#include "plan/typed_steps.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"

enum { MAX_SOURCE_BYTES = 16 << 20 };

static bool has_match(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static bool has_rule(const Rules *rules, const char *absolute, Action action) {
    g_autofree char *path = path_relative(absolute, place_root());
    g_autoptr(GPtrArray) patterns = rules_for_file(rules, path);
    EACH (Pattern, pattern, patterns)
        if (pattern->rule->action == action)
            return true;
    return false;
}

/* A training script may well have a test_epoch() or a TestDataset, but then it uses them. */
static bool defines_tests(const char *source) {
    if (has_match(
            "\\b(unittest\\.main|TestCase)\\b|^\\s*(import|from) pytest\\b|^def load_tests\\b",
            source))
        return true;
    g_autoptr(GRegex) definition =
        g_regex_new("^(?|(?:async )?def (test\\w*)|class (Test\\w*)|class (\\w+)\\([^)]*Test)",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(definition, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *use = g_strdup_printf("(?<!def |class |super\\()\\b%s\\b", name);
        if (!has_match(use, source))
            return true;
    }
    return false;
}

bool looks_like_script(const Rules *rules, const char *absolute) {
    g_autofree char *base = g_path_get_basename(absolute);
    g_autofree char *name = g_ascii_strdown(base, -1);
    if (!g_str_has_suffix(name, ".py") || g_str_equal(name, "conftest.py") ||
        g_str_equal(name, "__init__.py") || has_rule(rules, absolute, ACTION_LOADER))
        return false;
    g_autofree char *source = file_read(absolute, MAX_SOURCE_BYTES, NULL, NULL);
    if (!source)
        return false;
    if (g_str_has_prefix(name, "test_") || g_str_has_suffix(name, "_test.py"))
        return has_match("^if __name__ *==", source) &&
               !has_match("unittest|pytest|def test|class Test", source);
    return !defines_tests(source);
}

static const char *script_at(const char *folder, const char *word) {
    g_autofree char *absolute = g_canonicalize_filename(word, folder);
    g_autofree char *path = path_relative(absolute, place_root());
    bool is_script = has_match("(?i)\\.(py|sh|bash|ipynb)$", word) &&
                     path_is_within(absolute, place_root()) &&
                     g_file_test(absolute, G_FILE_TEST_IS_REGULAR);
    return is_script ? g_intern_string(path) : NULL;
}

const char *step_name(const char *command) {
    g_auto(GStrv) words = g_regex_split_simple("[\\s;&|()<>'\"]+", command, G_REGEX_RAW, 0);
    g_autofree char *folder = g_strdup(place_root());
    const char *name = NULL;
    const char *last = "";
    for (char **word = words; *word; last = *word++) {
        if (g_str_equal(last, "cd")) {
            g_autofree char *from = g_steal_pointer(&folder);
            folder = g_canonicalize_filename(*word, from);
            continue;
        }
        const char *script = g_strcmp0(name, "pytest") ? script_at(folder, *word) : NULL;
        if (script && !g_str_equal(last, "source") && !g_str_equal(last, "."))
            return script;
        g_autofree char *base = g_path_get_basename(*word);
        bool is_module = g_str_equal(last, "-m") && name && g_str_has_prefix(name, "python");
        if ((!name || is_module) && !strchr(*word, '=') && !g_str_equal(*word, "cd") &&
            has_match("^\\w[\\w.+-]*$", base))
            name = g_intern_string(base);
    }
    return name ? name : g_intern_string("step");
}

static char **with_step(char **steps, const char *name, const char *command) {
    return texts_append(texts_append(steps, name), command);
}

static bool has_step(char **steps, const char *name) {
    EACH_PAIR (step, steps)
        if (g_str_equal(step[0], name))
            return true;
    return false;
}

/* In `run`, the scripts that rules declare are cases like any other, and run side by side. */
static char **named_scripts(const Settings *settings, const Rules *rules) {
    char **steps = NULL;
    bool is_pipeline = false;
    EACH_TEXT (operand, settings->operands) {
        g_auto(GStrv) parts = g_strsplit(*operand, "::", 2);
        g_autofree char *path = place_in_root(parts[0] ? parts[0] : "");
        g_autofree char *absolute = place_absolute(path);
        if (!g_file_test(absolute, G_FILE_TEST_IS_REGULAR) || has_step(steps, path))
            continue;
        bool is_declared = has_rule(rules, absolute, ACTION_SCRIPT);
        bool is_script = is_declared || looks_like_script(rules, absolute);
        is_pipeline |= is_declared ? settings->is_upgrade : is_script;
        if (is_script || has_match("(?i)\\.ipynb$", path))
            steps = with_step(steps, path, "");
    }
    return is_pipeline || settings->runs ? steps : NULL;
}

static bool is_operand(const Settings *settings, const char *name) {
    EACH_TEXT (operand, settings->operands) {
        g_autofree char *path = place_in_root(*operand);
        if (!settings->failed && g_str_equal(path, name))
            return true;
    }
    return false;
}

bool typed_steps_choose(Settings *settings, const Rules *rules, GError **error) {
    char **steps = settings->steps || settings->failed ? NULL : named_scripts(settings, rules);
    EACH_PAIR (step, settings->steps)
        if (!*step[1] || !settings->runs)
            steps = with_step(steps, step[0], step[1]);
    EACH_TEXT (command, settings->runs) {
        if (!has_match("\\S", *command) || !g_utf8_validate(*command, -1, NULL))
            return fail(error, "--run takes a command in UTF-8, as in --run 'python train.py'");
        const char *plain = step_name(*command);
        const char *name = plain;
        for (int number = 2; has_step(steps, name) || is_operand(settings, name); number++)
            name = text_interned("%s#%d", plain, number);
        steps = with_step(steps, name, *command);
    }
    settings->steps = steps;
    return true;
}
