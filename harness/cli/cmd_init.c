#include "cli/commands.h"

#include "base/array.h"
#include "base/files.h"
#include "base/interned.h"
#include "base/text.h"
#include "cli/rules/rules_command.h"
#include "init/template.h"

#include <stdio.h>

static bool write_templates(const GPtrArray *templates, bool force, GError **error) {
    g_autoptr(Rules) none = rules_new();
    g_autoptr(Edits) edits = edits_new(none);
    EACH (Template, file, templates) {
        bool exists = g_file_test(file->path, G_FILE_TEST_EXISTS);
        /* Known failures come from runs, so a fresh start would only lose them. */
        if (exists && g_str_equal(file->path, EXPECTED_RULES))
            continue;
        if (exists && !force)
            return fail(error, "%s exists, so nothing was written; --force replaces it",
                        file->path);
        char *old = exists ? source_read(file->path, error) : NULL;
        if (exists && !old)
            return false;
        if (old)
            g_hash_table_insert(none->texts, g_strdup(file->path), old);
        edits_replace(edits, file->path, (Span){0, old ? strlen(old) : 0}, file->text->str);
    }
    g_autoptr(GPtrArray) changes = edits_changes(edits);
    if (!changes_write(changes, error))
        return false;
    EACH (FileChange, change, changes)
        printf("Wrote %s\n", change->path);
    return true;
}

static void print_next_steps(const TestIndex *tests) {
    const char *first = array_at(tests->tests, 0);
    if (!first) {
        puts("There is no test_*.py here. Write one or a script rule, then: irmatrix run");
        return;
    }
    g_autofree char *top = g_strndup(first, strcspn(first, "/") + 1);
    bool shared = true;
    EACH (char, path, tests->tests)
        shared &= g_str_has_prefix(path, top) && strchr(path, '/');
    bool is_paddle = paddle_is_checkout();
    g_autofree char *where = text_shell_word(is_paddle ? "test/autograd" : shared ? top : ".");
    printf("%s %u test file%s. Next:\n"
           "  irmatrix run %-11s %s\n"
           "  irmatrix rules update    # accept that run's failures as known\n"
           "  irmatrix rules check     # find stale rules\n",
           is_paddle ? "This is a Paddle checkout with" : "This project has", tests->tests->len,
           text_plural(tests->tests->len), where,
           is_paddle ? "" : "# or, for all that the rules name: irmatrix run");
}

int init_main(int argc, char **argv) {
    gboolean force = FALSE;
    g_auto(GStrv) definitions = NULL;
    const GOptionEntry entries[] = {
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace starter files that exist"},
        {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &definitions,
         "In a Paddle checkout, a CMake option, as in -D WITH_GPU=ON", "NAME=VALUE"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    command_parse("",
                  "Writes rules into rules/ in the working directory, so that the project runs as\n"
                  "it does under pytest. In a Paddle checkout they\n"
                  "reproduce upstream's set-up, and read its lists in place.",
                  entries, &argc, argv);
    if (argc > 1)
        return exit_saying("init takes no operand; run it in the project's top folder");
    EACH_TEXT (definition, definitions)
        if (!strchr(*definition, '='))
            return exit_saying("-D %s gives no value; write it as in -D WITH_GPU=ON", *definition);
    /* This makes the working directory the root. */
    if (!folder_make("rules", &error))
        return exit_usage(error);
    g_autoptr(TestIndex) tests = test_index_scan(NULL);
    g_autoptr(GPtrArray) templates = templates_choose(tests, definitions);
    g_autoptr(Rules) rules =
        write_templates(templates, force, &error) ? rules_load(NULL, &error) : NULL;
    if (!rules)
        return exit_usage(error);
    print_next_steps(tests);
    return EXIT_GREEN;
}
