/* Renames a test, a case or a folder wherever rules and their lists name it. */
#pragma once

#include "rules/edit/edits.h"
#include "rules/test_index.h"

/* Each name is STEM or PATH, with an optional ::CLASS or ::CASE, or FOLDER/. `notes` gets a string
 * for each pattern that is left for the user to judge. It is an error if nothing has the old name.
 */
bool rename_test(const Rules *rules, const TestIndex *tests, const char *old_text,
                 const char *new_text, Edits *edits, GPtrArray *notes, GError **error);
