/* All the rules of a run. */
#pragma once

#include "rules/mode.h"
#include "rules/pattern.h"

typedef struct {
    GPtrArray *files;    /* the rule files, relative to the root, in the order of loading */
    GPtrArray *rules;    /* of Rule */
    GPtrArray *patterns; /* of Pattern, in order */
    GArray *modes;       /* of Mode, built in and defined, ending with an empty entry */
    GHashTable *texts;   /* of every file that was read, by its path from the root */
    GPtrArray *lists;    /* of List, each once */

    /* Private: patterns by the one stem or path that they match, and those with wild cards. */
    GHashTable *literal;
    GPtrArray *wild;
} Rules;

/* Loads the files and folders as the user typed them; NULL means rules/ in the root. */
Rules *rules_load(char **sources, GError **error);
void rules_free(Rules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rules, rules_free)

/* The steps of rules_load, for text that is not on disk. A list that is in `texts` is not read. */
Rules *rules_new(void);
bool rules_add_text(Rules *rules, const char *text, const char *path, GError **error);
bool rules_check_modes(const Rules *rules, GError **error);

bool rules_have(const Rules *rules, Action action);

const Mode *rules_mode(const Rules *rules, const char *name, GError **error);

/* The patterns that match the file, in order and whatever their conditions. They are borrowed. */
GPtrArray *rules_for_file(const Rules *rules, const char *path);
