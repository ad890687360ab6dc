#include "session/fix/fix.h"

#include "base/array.h"
#include "base/files.h"
#include "base/text.h"
#include "base/tree.h"
#include "report/terminal/progress.h"
#include "report/terminal/upgrade_report.h"
#include "session/fix/edited_run.h"
#include "session/fix/replace.h"
#include "trees/keeper_link.h"

#include <fcntl.h>
#include <unistd.h>

enum { MAX_ROUNDS = 30 };

static int patch_output = -1;

bool fix_prepare(const Settings *settings, GError **error) {
    if (!fix_is_wanted(settings))
        return true;
    const char *own = settings->fix ? "--fix" : "--diff";
    if (settings->fix && settings->diff)
        return fail(error, "--fix also writes the patch that --diff prints; give one of the two");
    if (settings->no_compare_values)
        return fail(error, "%s proves its edits by their values; leave out --no-compare-values",
                    own);
    if (settings->hosts || settings->shard || settings->coverage || settings->run.debug)
        return fail(error,
                    "%s needs all cases in one plain run; leave out --hosts, --shard, "
                    "--coverage and --debug",
                    own);
    if (settings->diff) {
        patch_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    return output_check(settings_out(settings), PATCH_NAME, error);
}

typedef struct {
    Session *session;
    char *folder;
    GPtrArray *choices;
    GHashTable *were_green;
    EditDraft *draft; /* the edits of the latest run, */
    Results *results; /* and that run; NULL if it had none */
} Fixing;

/* Takes the faults that no choice is about yet. */
static void add_later_faults(Fixing *fixing, GPtrArray *faults) {
    for (guint i = faults->len; i-- > 0;)
        if (choices_find(fixing->choices, faults->pdata[i]))
            g_ptr_array_remove_index(faults, i);
    drafts_propose(fixing->session, faults, fixing->choices, true);
}

static void try_draft(Fixing *fixing, int round) {
    Session *session = fixing->session;
    session_announce(session,
                     text_interned("trying %u edit%s on both Paddles, round %d",
                                   fixing->draft->edits, text_plural(fixing->draft->edits), round));
    g_autofree char *out = g_build_filename(fixing->folder, "out", NULL);
    fixing->results = edited_run(session, fixing->draft, out);
    if (!fixing->results)
        return;
    g_autoptr(GPtrArray) on_new = faults_of(fixing->results, fixing->draft);
    g_autoptr(GPtrArray) on_old = faults_on_old_paddle(fixing->results, fixing->draft);
    g_autoptr(GHashTable) green = g_hash_table_new(NULL, NULL);
    add_green_cases(fixing->results, green);
    Trying trying = {
        .on_new = on_new, .on_old = on_old, .green = green, .were_green = fixing->were_green};
    if (choices_judge(fixing->choices, &trying))
        return;
    add_later_faults(fixing, on_new);
}

/* Whether the draft has just the edits that have been run, or that are not to be tried. */
static bool is_settled(const Fixing *fixing, const EditDraft *next) {
    return fixing->draft && next->patch_length == fixing->draft->patch_length &&
           memcmp(next->patch, fixing->draft->patch, next->patch_length) == 0;
}

static void find_edits(Fixing *fixing) {
    Session *session = fixing->session;
    for (int round = 1; session_is_sound(session); round++) {
        if (!choices_go_on(fixing->choices))
            choices_drop_unproven(fixing->choices);
        EACH (Choice, choice, fixing->choices)
            while (round >= MAX_ROUNDS && choice->state && choice->state != EDIT_KEPT)
                choice_refuse(choice, "its edit could not be tried within the limit of rounds");
        EditDraft *next = draft_new(session, fixing->choices, fixing->folder);
        bool is_over = !next || (is_settled(fixing, next) && !choices_go_on(fixing->choices));
        g_clear_pointer(&fixing->draft, draft_free);
        fixing->draft = next;
        if (is_over)
            return;
        g_clear_pointer(&fixing->results, results_free);
        if (next->edits)
            try_draft(fixing, round);
    }
}

static json_t *describe_outcome(const Fixing *fixing, bool is_applied, int status) {
    json_t *items = json_array();
    EACH (Choice, choice, fixing->choices)
        if (!choice->is_later || choice->state == EDIT_KEPT || (choice->is_left && fixing->results))
            json_array_append_new(items, choice_to_json(choice, is_applied));
    g_autoptr(Breaks) breaks = fixing->results ? breaks_new(fixing->results) : NULL;
    g_autofree char *after = breaks ? upgrade_headline(breaks) : NULL;
    return json_pack("{ss so si si so sb si}", "type", "edits", "items", items, "edits",
                     fixing->draft->edits, "files", fixing->draft->overlays->len, "after",
                     json_text(after), "applied", is_applied, "exit", status);
}

static bool write_patch(const Fixing *fixing, GError **error) {
    const EditDraft *draft = fixing->draft;
    g_autoptr(GString) text = g_string_new(
        draft->patch_length ? PATCH_MARK ". In the root, `git apply -R` takes it back.\n\n" : "");
    g_string_append_len(text, draft->patch, (gssize)draft->patch_length);
    g_autoptr(FILE) shown = patch_output < 0 ? NULL : fdopen(patch_output, "w");
    if (shown)
        fwrite(draft->patch, 1, draft->patch_length, shown);
    return output_write(settings_out(&fixing->session->plan->settings), PATCH_NAME, text->str,
                        (gssize)text->len, error);
}

static int conclude(Fixing *fixing, struct timespec since, int status) {
    Session *session = fixing->session;
    bool applies = session->plan->settings.fix;
    if (!write_patch(fixing, &session->error))
        return EXIT_USAGE;
    bool is_applied = applies && replace_files(fixing->draft->files, since, &session->error);
    if (applies && !is_applied)
        g_prefix_error(&session->error, "no file was edited, because ");
    if (is_applied && fixing->results)
        status = run_judge(fixing->results);
    Results *results = session->sinks.results;
    results->edits = describe_outcome(fixing, is_applied, status);
    record_line(session->sinks.record, results->edits, session->error ? NULL : &session->error);
    return session->error ? EXIT_USAGE : status;
}

int fix_project(Session *session, struct timespec since, int status) {
    Fixing fixing = {.session = session,
                     .folder = g_dir_make_tmp("irmatrix-edits-XXXXXX", &session->error),
                     .choices = choices_new(),
                     .were_green = g_hash_table_new(NULL, NULL)};
    StatusLines lines = {.reports_silence = !session->plan->settings.quiet};
    Observer observer = progress_begin(&lines);
    observer.attempt = NULL;
    session->sinks.observer = &observer;
    if (fixing.folder) {
        keeper_share(fixing.folder);
        add_green_cases(session->sinks.results, fixing.were_green);
        g_autoptr(GPtrArray) faults = faults_of(session->sinks.results, NULL);
        drafts_propose(session, faults, fixing.choices, false);
        find_edits(&fixing);
        choices_share_edits(fixing.choices);
    }
    session->sinks.observer = NULL;
    progress_end(&lines);
    if (fixing.draft && session_is_sound(session))
        status = conclude(&fixing, since, status);
    else
        status = session->error ? EXIT_USAGE : EXIT_SIGNALLED + runner_signal(session->runner);
    if (fixing.folder)
        tree_remove(fixing.folder);
    g_free(fixing.folder);
    g_ptr_array_unref(fixing.choices);
    g_hash_table_unref(fixing.were_green);
    g_clear_pointer(&fixing.draft, draft_free);
    g_clear_pointer(&fixing.results, results_free);
    return status;
}
