#include "report/terminal/step_suggestions.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"

#include <stdio.h>

enum { MAX_DEPTH = 3, MAX_FOLDERS = 2000, MAX_BYTES = 1 << 20, MAX_OTHERS = 3 };

/* By the start of a word in a file's name, in the order in which they run. */
static const char *const STAGES[] = {"train|finetune", "eval|val(?![a-z])",
                                     "export|convert|to_static", "predict|infer|deploy|demo"};

typedef struct {
    GPtrArray *scripts; /* paths from the root, the shallowest first */
    GString *manuals;   /* the text of the README files beside them */
} Survey;

static bool has_match(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static void look_at(Survey *survey, const char *path, const char *name, int depth) {
    g_autofree char *absolute = place_absolute(path);
    if (has_match("^(?!setup\\.py|conftest\\.py|_|test_).*\\.(py|sh|ipynb)$", name)) {
        g_ptr_array_add(survey->scripts, g_strdup(path));
    } else if (depth == 1 && has_match("(?i)^readme", name)) {
        g_autofree char *text = file_read(absolute, MAX_BYTES, NULL, NULL);
        g_string_append_printf(survey->manuals, "%s\n", text ? text : "");
    }
}

static void survey_project(Survey *survey) {
    g_autoptr(GPtrArray) folders = array_of_strings();
    g_ptr_array_add(folders, g_strdup(""));
    EACH (char, folder, folders) { /* which grow meanwhile */
        g_autofree char *absolute = place_absolute(folder);
        g_autoptr(GPtrArray) names = folder_names(absolute, NULL);
        g_auto(GStrv) parts = g_strsplit(folder, "/", -1);
        int depth = 1 + (int)g_strv_length(parts);
        EACH (char, name, names) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            g_autofree char *whole = place_absolute(path);
            if (!g_file_test(whole, G_FILE_TEST_IS_DIR))
                look_at(survey, path, name, depth);
            else if (depth < MAX_DEPTH && folders->len < MAX_FOLDERS && !folder_is_skipped(whole))
                g_ptr_array_add(folders, g_steal_pointer(&path));
        }
    }
}

/* A module only defines things; a program also calls something at its top level. */
static bool is_program(const char *path) {
    g_autofree char *absolute = place_absolute(path);
    g_autofree char *text = file_read(absolute, MAX_BYTES, NULL, NULL);
    return text && (!g_str_has_suffix(path, ".py") ||
                    has_match("^(if __name__|for |with |(?!sys\\.path)[\\w.]+\\()", text));
}

static bool is_in_package(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *marker = g_build_filename(folder, "__init__.py", NULL);
    return !g_str_equal(folder, ".") && place_is(marker, G_FILE_TEST_EXISTS);
}

static const char *find_stage(const Survey *survey, const char *stage, GPtrArray *taken) {
    g_autofree char *pattern = g_strdup_printf("(?i)(?<![a-z])(%s)[^/]*\\.(py|sh)$", stage);
    const char *best = NULL;
    EACH (char, path, survey->scripts) {
        bool is_better = !best || (g_str_has_suffix(path, ".py") && !g_str_has_suffix(best, ".py"));
        if (is_better && has_match(pattern, path) && !array_has_string(taken, path) &&
            is_program(path))
            best = path;
    }
    return best;
}

/* With the arguments that the README gives it, if any. */
static char *command_for(const Survey *survey, const char *path) {
    g_autofree char *escaped = g_regex_escape_string(path, -1);
    g_autofree char *pattern = g_strdup_printf(
        "\\b(?:python[\\d.]*|bash|sh) (?:-u )?(?:\\./)?%s((?: (?:\\\\\\r?\\n|[^`#\\r\\n])*)?)",
        escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) gaps = g_regex_new("(\\\\\\r?\\n|\\s)+", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *written = regex && g_regex_match(regex, survey->manuals->str, 0, &match)
                                   ? g_match_info_fetch(match, 1)
                                   : g_strdup("");
    g_autofree char *arguments = g_regex_replace_literal(gaps, written, -1, 0, " ", 0, NULL);
    g_autofree char *word = text_shell_word(path);
    return g_strconcat(g_str_has_suffix(path, ".py") ? "python " : "bash ", word,
                       g_strchomp(arguments), NULL);
}

static GPtrArray *choose_steps(const Survey *survey) {
    GPtrArray *steps = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(STAGES); i++) {
        const char *path = find_stage(survey, STAGES[i], steps);
        if (path)
            g_ptr_array_add(steps, (char *)path);
    }
    bool has_stage = steps->len > 0;
    EACH (char, path, survey->scripts)
        if (!has_stage && steps->len < MAX_OTHERS && !g_str_has_suffix(path, ".sh") &&
            !is_in_package(path) && is_program(path))
            g_ptr_array_add(steps, path);
    return steps;
}

static void print_word(const char *before, const char *text) {
    g_autofree char *word = text_shell_word(text);
    g_autofree char *shown = text_one_line(word);
    printf("%s%s", before, shown);
}

void step_suggestions_print(const RunInfo *info, bool has_tests) {
    g_autoptr(GPtrArray) scripts = array_of_strings();
    g_autoptr(GString) manuals = g_string_new(NULL);
    Survey survey = {.scripts = scripts, .manuals = manuals};
    survey_project(&survey);
    g_autoptr(GPtrArray) steps = choose_steps(&survey);
    if (!steps->len) {
        if (!has_tests)
            puts("Name the folder of the tests, or give each step of your work, as in: --run "
                 "'python train.py'");
        return;
    }
    puts("These look like the project's steps. Give them arguments for a short run, and try:");
    fputs("  irmatrix upgrade", stdout);
    EACH_TEXT (word, settings_words_with(&info->settings, FOR_UPGRADE))
        print_word(" ", *word);
    EACH (char, path, steps) {
        bool is_notebook = g_str_has_suffix(path, ".ipynb");
        g_autofree char *command = is_notebook ? g_strdup(path) : command_for(&survey, path);
        print_word(is_notebook ? " \\\n    " : " \\\n    --run ", command);
    }
    putchar('\n');
}
