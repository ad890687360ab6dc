/* What the `rules` commands share. */
#pragma once

#include "cli/commands.h"
#include "rules/edit/edits.h"
#include "rules/test_index.h"

#include <stdio.h>

#define EXPECTED_RULES "rules/expected.rules"

typedef struct {
    char **sources; /* from --rules */
    gboolean dry_run;
    Rules *rules;
    TestIndex *tests;
    Edits *edits;
} RulesCommand;

typedef struct {
    const char *operands;
    int fewest, most;
    bool edits; /* it takes --dry-run */
    const char *summary;
} RulesUsage;

/* Parses the options, loads the rules and finds the tests. */
bool rules_command_open(RulesCommand *command, RulesUsage usage, const GOptionEntry *entries,
                        int *argc, char **argv, GError **error);

/* Loads `sources` anew. */
bool rules_command_load(RulesCommand *command, GError **error);
void rules_command_clear(RulesCommand *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RulesCommand, rules_command_clear)

/* Makes the edits, or with --dry-run prints their diff. Returns the rules as edited. */
Rules *rules_command_commit(RulesCommand *command, GError **error);

/* Prints a line, with control characters made visible. With --dry-run it goes to standard error,
 * so that the diff stands alone. */
void rules_command_say(const RulesCommand *command, const char *format, ...) G_GNUC_PRINTF(2, 3);
