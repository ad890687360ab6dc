#include "cli/commands.h"

#include "base/files.h"
#include "base/list.h"
#include "base/places.h"
#include "base/text.h"
#include "cli/rules/session.h"
#include "upkeep/starter.h"

#include <stdio.h>

static bool write_starters(const GPtrArray *starters, bool force, GError **error) {
    g_autoptr(Rules) none = rules_new();
    g_autoptr(Edits) edits = edits_new(none);
    EACH (Starter, starter, starters) {
        bool exists = g_file_test(starter->path, G_FILE_TEST_EXISTS);
        /* Known failures come from runs, so a fresh start would only lose them. */
        if (exists && g_str_equal(starter->path, EXPECTED_RULES))
            continue;
        if (exists && !force)
            return fail(error, "%s exists, so nothing was written; --force replaces it",
                        starter->path);
        char *old = exists ? source_read(starter->path, error) : NULL;
        if (exists && !old)
            return false;
        if (old)
            g_hash_table_insert(none->texts, g_strdup(starter->path), old);
        edits_replace(edits, starter->path, (Span){0, old ? strlen(old) : 0}, starter->text->str);
    }
    g_autoptr(GPtrArray) changes = edits_changes(edits);
    if (!changes_write(changes, error))
        return false;
    EACH (Change, change, changes)
        printf("Wrote %s\n", change->path);
    return true;
}

static void print_next_steps(const Inventory *inventory) {
    const char *first = list_at(inventory->tests, 0);
    if (!first) {
        puts("There is no test_*.py here yet. Write one, then: irmatrix run FOLDER");
        return;
    }
    g_autofree char *top = g_strndup(first, strcspn(first, "/") + 1);
    bool shared = true;
    EACH (char, path, inventory->tests)
        shared &= g_str_has_prefix(path, top) && strchr(path, '/');
    bool is_paddle = paddle_is_checkout();
    g_autofree char *where = text_shell_word(is_paddle ? "test/autograd" : shared ? top : ".");
    printf("%s %u test file%s. Next:\n"
           "  irmatrix run %s\n"
           "  irmatrix rules update    # accept that run's failures as known\n"
           "  irmatrix rules check     # find stale rules\n",
           is_paddle ? "This is a Paddle checkout with" : "This project has", inventory->tests->len,
           text_plural(inventory->tests->len), where);
}

int init_main(int argc, char **argv) {
    gboolean force = FALSE;
    const GOptionEntry entries[] = {
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace starter files that exist"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    if (!command_parse("",
                       "Writes starter rules into rules/ in the working directory. In a Paddle\n"
                       "checkout they reproduce upstream's set-up, and read its lists in place.",
                       entries, &argc, argv, &error))
        return refuse(error);
    if (argc > 1) {
        complain("init takes no operand; run it in the project's top folder");
        return EXIT_USAGE;
    }
    /* This makes the working directory the root. */
    if (!folder_make("rules", &error))
        return refuse(error);
    g_autoptr(Inventory) inventory = inventory_scan();
    g_autoptr(GPtrArray) starters = starters_choose(inventory);
    g_autoptr(Rules) rules =
        write_starters(starters, force, &error) ? rules_load(NULL, &error) : NULL;
    if (!rules)
        return refuse(error);
    print_next_steps(inventory);
    return EXIT_GREEN;
}
