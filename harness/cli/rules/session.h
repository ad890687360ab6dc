/* What the `rules` commands share. */
#pragma once

#include "cli/command.h"
#include "upkeep/edits.h"
#include "upkeep/inventory.h"

#include <stdio.h>

#define EXPECTED_RULES "rules/expected.rules"

typedef struct {
    char **sources; /* from --rules */
    gboolean dry_run;
    Rules *rules;
    Inventory *inventory;
    Edits *edits;
} RulesSession;

typedef struct {
    const char *operands;
    int fewest, most;
    bool edits; /* it takes --dry-run */
    const char *summary;
} RulesUsage;

/* Parses the options, loads the rules and finds the tests. */
bool rules_session_open(RulesSession *session, RulesUsage usage, const GOptionEntry *entries,
                        int *argc, char **argv, GError **error);

/* Loads `sources` anew. */
bool rules_session_load(RulesSession *session, GError **error);
void rules_session_clear(RulesSession *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RulesSession, rules_session_clear)

/* Makes the edits, or with --dry-run prints their diff. Returns the rules as edited. */
Rules *rules_session_commit(RulesSession *session, GError **error);

/* Prints a line, with control characters made visible. With --dry-run it goes to standard error,
 * so that the diff stands alone. */
void rules_session_say(const RulesSession *session, const char *format, ...) G_GNUC_PRINTF(2, 3);

CommandMain rules_check_main, rules_explain_main, rules_rename_main, rules_update_main,
    rules_export_main;
