/* `rules explain` and `rules export`. */
#include "base/array.h"
#include "base/places.h"
#include "base/text.h"
#include "cli/rules/rules_command.h"
#include "rules/ctest_export.h"
#include "rules/explain_test.h"
#include "rules/words.h"

/* Puts a platform or mode in lower case, and refuses an unknown one. NULL passes. */
static bool check_name(const Rules *rules, ConditionKey key, char *name, GError **error) {
    for (char *at = name; at && *at; at++)
        *at = g_ascii_tolower(*at);
    if (!name || key == KEY_MODE)
        return !name || rules_mode(rules, name, error);
    return word_choose(name, key == KEY_PLATFORM ? PLATFORM_NAMES : TO_STATIC_NAMES,
                       CONDITION_KEYS[key], error) >= 0;
}

static bool check_names(const Rules *rules, ConditionKey key, char **names, GError **error) {
    for (; names && *names; names++)
        if (!check_name(rules, key, *names, error))
            return false;
    return true;
}

static char **split(const char *typed) {
    return typed && *typed ? g_strsplit(typed, ",", -1) : NULL;
}

static GPtrArray *find_files(const RulesCommand *command, const char *file, GError **error) {
    g_autoptr(GPtrArray) paths = array_of_strings();
    if (g_file_test(file, G_FILE_TEST_IS_REGULAR)) {
        g_ptr_array_add(paths, place_in_root(file));
        return g_steal_pointer(&paths);
    }
    g_autoptr(GPtrArray) found = test_index_find(command->tests, file);
    EACH (char, path, found)
        g_ptr_array_add(paths, g_strdup(path));
    g_autoptr(GPtrArray) patterns = rules_for_file(command->rules, file);
    EACH (Pattern, pattern, patterns)
        if (!paths->len && pattern->rule->action == ACTION_EXTERNAL)
            g_ptr_array_add(paths, g_strdup(file));
    if (paths->len)
        return g_steal_pointer(&paths);
    g_autofree char *near = test_index_nearest(command->tests, file);
    if (near)
        return fail_null(error, "there is no test '%s'; did you mean '%s'?", file, near);
    return fail_null(error, "there is no test '%s'; give a file's stem or path", file);
}

int rules_explain_main(int argc, char **argv) {
    g_autofree char *platform = NULL;
    g_autofree char *mode = NULL;
    g_autofree char *paddle = NULL;
    const GOptionEntry entries[] = {
        {"platform", 0, 0, G_OPTION_ARG_FILENAME, &platform, "Only these (default: all)",
         "NAME,..."},
        {"mode", 0, 0, G_OPTION_ARG_FILENAME, &mode,
         "Only these (default: the test's own, and those that its rules name)", "MODE,..."},
        {"paddle", 0, 0, G_OPTION_ARG_FILENAME, &paddle,
         "Versions or labels to answer for (default: 2.6.2,3.3.1)", "VERSION,..."},
        {0},
    };
    RulesUsage usage = {"TEST[::CASE]...", 1, G_MAXINT, false,
                        "Shows a test's state, bucket, timeout and environment in each column and\n"
                        "platform, with the line that decided each. TEST is a stem or a path."};
    g_auto(RulesCommand) command = {0};
    g_autoptr(GError) error = NULL;
    if (!rules_command_open(&command, usage, entries, &argc, argv, &error))
        return exit_usage(error);
    g_auto(GStrv) platforms = split(platform);
    g_auto(GStrv) modes = split(mode);
    g_auto(GStrv) paddles = split(paddle);
    if (!check_names(command.rules, KEY_PLATFORM, platforms, &error) ||
        !check_names(command.rules, KEY_MODE, modes, &error))
        return exit_usage(error);
    ExplainFilter filter = {(const char *const *)platforms, (const char *const *)modes,
                            (const char *const *)paddles};
    for (int i = 1; i < argc; i++) {
        g_auto(GStrv) parts = g_strsplit(*argv[i] ? argv[i] : "::", "::", 2);
        g_autoptr(GPtrArray) paths = find_files(&command, parts[0], &error);
        if (!paths)
            return exit_usage(error);
        EACH (char, path, paths) {
            g_autofree char *text = explain_test(command.rules, path, parts[1], &filter);
            g_autofree char *shown = text_printable(text, -1);
            fputs(shown, stdout);
        }
    }
    return EXIT_GREEN;
}

int rules_export_main(int argc, char **argv) {
    gboolean ctest = FALSE;
    g_autofree char *platform = NULL;
    g_autofree char *mode = NULL;
    g_autofree char *to_static = NULL;
    g_autofree char *paddle = NULL;
    const GOptionEntry entries[] = {
        {"ctest", 0, 0, G_OPTION_ARG_NONE, &ctest, "Print a pattern for ctest -E"},
        {"platform", 0, 0, G_OPTION_ARG_FILENAME, &platform,
         "linux, windows or macos (default: linux)", "NAME"},
        {"mode", 0, 0, G_OPTION_ARG_FILENAME, &mode, "Also apply the rules for this mode", "MODE"},
        {"to-static", 0, 0, G_OPTION_ARG_FILENAME, &to_static, "And for this to-static mode",
         "KIND"},
        {"paddle", 0, 0, G_OPTION_ARG_FILENAME, &paddle, "And for this Paddle", "VERSION"},
        {0},
    };
    RulesUsage usage = {"", 0, 0, false,
                        "Prints the tests that are disabled on a platform, for another runner."};
    g_auto(RulesCommand) command = {0};
    g_autoptr(GError) error = NULL;
    if (!rules_command_open(&command, usage, entries, &argc, argv, &error) ||
        !(ctest || fail(&error, "export needs a format; give --ctest")) ||
        !check_name(command.rules, KEY_PLATFORM, platform, &error) ||
        !check_name(command.rules, KEY_MODE, mode, &error) ||
        !check_name(command.rules, KEY_TO_STATIC, to_static, &error))
        return exit_usage(error);
    ConditionContext context = {mode, to_static, platform ? platform : PLATFORM_NAMES[0], paddle,
                                paddle};
    g_autoptr(GPtrArray) notes = array_of_strings();
    g_autofree char *pattern = export_ctest(command.rules, command.tests, &context, notes, &error);
    EACH (char, note, notes)
        print_error("%s", note);
    if (!pattern)
        return exit_usage(error);
    rules_command_say(&command, "%s", pattern);
    return EXIT_GREEN;
}
