/* Duplicate, contradictory and shadowed patterns. */
#include "base/array.h"
#include "base/glob.h"
#include "rules/lint/lint_context.h"
#include "rules/policy.h"
#include "rules/scope.h"

static bool adds_up(Action action) {
    return action == ACTION_ENV || action == ACTION_PATH || action == ACTION_PRELOAD ||
           action == ACTION_EXTERNAL || action == ACTION_AFTER;
}

static bool is_wild(const char *glob) {
    g_autofree char *literal = glob_literal(glob);
    return !literal;
}

static bool same_effect(const Rule *a, const Rule *b) {
    return a->action == b->action && a->count == b->count &&
           g_strcmp0(a->variable, b->variable) == 0 &&
           g_strv_equal((const char *const *)array_vector(a->arguments),
                        (const char *const *)array_vector(b->arguments));
}

static bool same_subject(const Pattern *a, const Pattern *b) {
    return g_str_equal(pattern_text(a), pattern_text(b));
}

static bool same_scope(const LintContext *lint, const Rule *a, const Rule *b) {
    return a == b || (scope_within(lint->rules, a, b) && scope_within(lint->rules, b, a));
}

/* Lists that different jobs use are meant to overlap. Buckets are not. */
static bool may_overlap(const Pattern *a, const Pattern *b) {
    return a->entry && b->entry && a->rule->list != b->rule->list &&
           a->rule->action == b->rule->action && a->rule->action != ACTION_PARALLEL;
}

static bool repeats(const LintContext *lint, const Pattern *earlier, const Pattern *later) {
    return same_subject(earlier, later) && same_effect(earlier->rule, later->rule) &&
           same_scope(lint, earlier->rule, later->rule);
}

static const ListEntry *earlier_in_list(const Pattern *pattern) {
    if (!pattern->entry)
        return NULL;
    EACH (ListEntry, entry, pattern->rule->list->entries)
        if (entry == pattern->entry || g_str_equal(entry->glob, pattern->entry->glob))
            return entry == pattern->entry ? NULL : entry;
    return NULL;
}

static bool rule_between(const LintContext *lint, const Pattern *earlier, const Pattern *later) {
    EACH (char, path, lint->files->pdata[later->order])
        EACH (Pattern, other, g_hash_table_lookup(lint->by_file, path))
            if (other->order > earlier->order && other->order < later->order &&
                other->rule->action == later->rule->action)
                return true;
    return false;
}

/* Of two equal patterns, the one whose removal loses no decision and no reason. A list has other
 * readers, so its entry stays. */
static const Pattern *spare_one(const LintContext *lint, const Pattern *earlier,
                                const Pattern *later) {
    const char *first = earlier->rule->reason;
    const char *second = later->rule->reason;
    bool is_bucket = later->rule->max && (earlier->entry || later->entry);
    if (!later->entry && !is_bucket && (!*second || g_str_equal(first, second)) &&
        !rule_between(lint, earlier, later))
        return later;
    bool first_counts = later->rule->action == ACTION_PATH || later->rule->action == ACTION_PRELOAD;
    return !earlier->entry && !first_counts && (!*first || g_str_equal(first, second)) ? earlier
                                                                                       : NULL;
}

static bool warn_duplicate(LintContext *lint, const Pattern *pattern, const GPtrArray *neighbours) {
    const ListEntry *entry = earlier_in_list(pattern);
    if (entry) {
        lint_warn(lint, pattern->where, "duplicate: '%s' is on line %d of this list already",
                  entry->glob, entry->line)
            ->remove = pattern;
        return true;
    }
    EACH (Pattern, other, neighbours) {
        if (other->order < pattern->order && !may_overlap(other, pattern) &&
            repeats(lint, other, pattern)) {
            lint_warn(lint, pattern->where, "duplicate: '%s' has the same %s rule at %s",
                      pattern_text(pattern), ACTION_NAMES[pattern->rule->action],
                      policy_source(other))
                ->remove = spare_one(lint, other, pattern);
            return true;
        }
    }
    return false;
}

static bool sets_all_variables_of(const Rule *later, const Rule *earlier) {
    EACH (char, assignment, earlier->arguments) {
        bool set = false;
        EACH (char, other, later->arguments)
            set |= strncmp(assignment, other, strcspn(assignment, "=") + 1) == 0;
        if (!set)
            return false;
    }
    return true;
}

/* A test that is both in a bucket and disabled is normal, so that is no defeat. */
static bool beats(const Pattern *winner, const Pattern *loser) {
    Action strong = winner->rule->action;
    Action weak = loser->rule->action;
    if (strong != weak)
        return (strong == ACTION_SERIAL && weak == ACTION_PARALLEL) ||
               (strong == ACTION_DISABLE && weak == ACTION_XFAIL) ||
               (strong == ACTION_SUFFIXED && weak == ACTION_MODES);
    if (winner->rule->match && loser->rule->match)
        return false; /* they are alternatives */
    return winner->order > loser->order && winner->rule != loser->rule &&
           (weak == ACTION_ENV ? sets_all_variables_of(winner->rule, loser->rule) : !adds_up(weak));
}

static bool covers_cases(const Pattern *outer, const Pattern *inner) {
    if (!outer->case_glob || g_str_equal(outer->case_glob, "*"))
        return true;
    if (!inner->case_glob)
        return false;
    g_autofree char *literal = glob_literal(inner->case_glob);
    /* A glob without '?' that matches another's text matches all that the other does. */
    return literal ? glob_matches(outer->case_glob, literal)
                   : !strpbrk(outer->case_glob, "?\\") && !strchr(inner->case_glob, '\\') &&
                         glob_matches(outer->case_glob, inner->case_glob);
}

/* A general rule is there for files to come, so exceptions to it do not shadow it. */
static const Pattern *find_winner(const LintContext *lint, const Pattern *loser, const char *path) {
    const Pattern *winner = NULL;
    EACH (Pattern, other, g_hash_table_lookup(lint->by_file, path))
        if (beats(other, loser) && !may_overlap(other, loser) && covers_cases(other, loser) &&
            (!is_wild(loser->file_glob) || glob_matches(other->file_glob, loser->file_glob)) &&
            scope_within(lint->rules, loser->rule, other->rule))
            winner = other;
    return winner;
}

static void warn_beaten(LintContext *lint, const Pattern *pattern) {
    const Pattern *winner = NULL;
    EACH (char, path, lint->files->pdata[pattern->order])
        if (!(winner = find_winner(lint, pattern, path)))
            return;
    if (!winner || repeats(lint, pattern, winner) || !scope_is_possible(lint->rules, pattern->rule))
        return;
    g_autofree char *loses = rule_effect(pattern->rule);
    g_autofree char *wins = rule_effect(winner->rule);
    if (same_subject(pattern, winner) && !same_effect(pattern->rule, winner->rule))
        lint_warn(lint, pattern->where,
                  "contradictory: '%s' has '%s' here, but '%s' wins at %s; remove one",
                  pattern_text(pattern), loses, wins, policy_source(winner));
    else
        lint_warn(lint, pattern->where,
                  "shadowed: '%s' never applies to '%s', since '%s' at %s always wins; remove "
                  "it, or narrow that rule",
                  loses, pattern_text(pattern), wins, policy_source(winner));
}

void lint_overlaps(LintContext *lint, const Pattern *pattern) {
    const char *first = array_at(lint->files->pdata[pattern->order], 0);
    if (!warn_duplicate(lint, pattern, g_hash_table_lookup(lint->by_file, first)))
        warn_beaten(lint, pattern);
}
