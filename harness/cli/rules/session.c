#include "cli/rules/session.h"

#include "base/list.h"
#include "base/text.h"

#include <unistd.h>

bool rules_session_open(RulesSession *session, RulesUsage usage, const GOptionEntry *entries,
                        int *argc, char **argv, GError **error) {
    const GOptionEntry shared[] = {
        {"dry-run", 'n', 0, G_OPTION_ARG_NONE, &session->dry_run,
         "Print the changes as a diff, and write nothing"},
        {"rules", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &session->sources,
         "Rule files to read; repeatable (default: rules/*.rules)", "FILE|DIR"},
        {0},
    };
    const GOptionEntry *tables[] = {shared + !usage.edits, entries, NULL};
    if (!command_parse_tables(usage.operands, usage.summary, tables, argc, argv, error))
        return false;
    if (*argc - 1 < usage.fewest || *argc - 1 > usage.most)
        return fail(error, "%s; write: %s [OPTION...] %s",
                    *argc - 1 < usage.fewest ? "an operand is missing" : "too many operands",
                    g_get_prgname(), usage.operands);
    if (!rules_session_load(session, error))
        return false;
    session->inventory = inventory_scan();
    return true;
}

bool rules_session_load(RulesSession *session, GError **error) {
    g_clear_pointer(&session->edits, edits_free);
    g_clear_pointer(&session->rules, rules_free);
    if (!(session->rules = rules_load(session->sources, error)))
        return false;
    session->edits = edits_new(session->rules);
    return true;
}

void rules_session_clear(RulesSession *session) {
    g_strfreev(session->sources);
    g_clear_pointer(&session->edits, edits_free);
    g_clear_pointer(&session->inventory, inventory_free);
    g_clear_pointer(&session->rules, rules_free);
}

Rules *rules_session_commit(RulesSession *session, GError **error) {
    g_autoptr(GPtrArray) changes = edits_changes(session->edits);
    g_autoptr(Rules) after = changes_load(session->rules, changes, error);
    if (!after) {
        g_prefix_error(error, "no file was changed, since the result would not load: ");
        return NULL;
    }
    if (session->dry_run) {
        g_autofree char *diff = changes_diff(changes);
        g_autofree char *shown = isatty(STDOUT_FILENO) ? text_printable(diff, -1) : NULL;
        fputs(shown ? shown : diff, stdout);
    } else if (!changes_write(changes, error)) {
        return NULL;
    }
    EACH (Change, change, session->dry_run ? NULL : changes)
        rules_session_say(session, "Wrote %s", change->path);
    return g_steal_pointer(&after);
}

void rules_session_say(const RulesSession *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *shown = text_one_line(line);
    if (session->dry_run)
        fflush(stdout);
    fprintf(session->dry_run ? stderr : stdout, "%s\n", shown);
}
