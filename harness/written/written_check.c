#include "written/written_check.h"

#include "base/array.h"
#include "base/text.h"
#include "written/contrast_files.h"

/* A difference stands only if it is this many times what the reference's own runs show. */
enum { NOISE_MARGIN = 20, MOST_NAMED = 3 };

struct WrittenCheck {
    ColumnNames names;
    Tolerance tolerance;
    const Written *reference; /* the run that `left` was found against */
    GPtrArray *contrasts;     /* of the latest comparison of the two columns */
    GPtrArray *left;          /* those of them that may still be failures */
    bool has_compared_numbers;
    WatchedState excuse_state; /* why the first difference that was dropped is no failure */
    char *excuse;
    bool has_unequal_input;
};

WrittenCheck *written_check_new(ColumnNames names, Tolerance tolerance) {
    return NEW(WrittenCheck, .names = names, .tolerance = tolerance, .contrasts = contrasts_new(),
               .left = g_ptr_array_new());
}

void written_check_free(WrittenCheck *check) {
    g_ptr_array_unref(check->contrasts);
    g_ptr_array_unref(check->left);
    g_free(check->excuse);
    g_free(check);
}

static GPtrArray *contrast_with(WrittenCheck *check, const Written *other) {
    Contrasting contrasting = {.names = check->names, .tolerance = check->tolerance};
    contrast_files(&contrasting, check->reference->files, other->files);
    check->has_compared_numbers |= contrasting.has_compared_numbers;
    EACH (Contrast, contrast, contrasting.contrasts)
        if (contrast->kind <= CONTRAST_NAME && contrast->of->is_temporary &&
            (check->reference->is_partial || other->is_partial))
            contrast->counts = false;
    return contrasting.contrasts;
}

bool written_check_first(WrittenCheck *check, const Written *reference, const Written *other) {
    check->reference = reference;
    g_ptr_array_unref(check->contrasts);
    check->contrasts = contrast_with(check, other);
    g_ptr_array_set_size(check->left, 0);
    EACH (Contrast, contrast, check->contrasts)
        if (contrast->counts && !(check->has_unequal_input && contrast->follows_numbers))
            g_ptr_array_add(check->left, contrast);
    return check->left->len > 0;
}

/* How one run differs from the reference's. */
typedef struct {
    GPtrArray *contrasts;
    GHashTable *by_key;   /* those that are about more than a name */
    GHashTable *renamed;  /* the reference's files that it has under other names, */
    GHashTable *unseen;   /* and those that it lacks, or that could not be compared */
    GHashTable *suffixes; /* of the files that only one of the two has */
    bool has_other_arrays;
} Spread;

static Spread spread_of(WrittenCheck *check, const Written *other) {
    Spread spread = {.contrasts = contrast_with(check, other),
                     .by_key = g_hash_table_new(g_str_hash, g_str_equal),
                     .renamed = g_hash_table_new(NULL, NULL),
                     .unseen = g_hash_table_new(NULL, NULL),
                     .suffixes = g_hash_table_new(NULL, NULL)};
    EACH (Contrast, contrast, spread.contrasts) {
        if (contrast->kind == CONTRAST_NAME)
            g_hash_table_add(spread.renamed, (void *)contrast->of);
        else if (contrast->kind != CONTRAST_FORMAT)
            g_hash_table_insert(spread.by_key, contrast->key, contrast);
        if (contrast->kind == CONTRAST_PRESENCE || contrast->kind == CONTRAST_UNREAD)
            g_hash_table_add(spread.unseen, (void *)contrast->of);
        if (contrast->kind == CONTRAST_PRESENCE)
            g_hash_table_add(spread.suffixes, (char *)contrast->suffix);
        spread.has_other_arrays |=
            contrast->counts && contrast->kind >= CONTRAST_REALS && !contrast->is_plain;
    }
    return spread;
}

static void spread_clear(Spread *spread) {
    g_hash_table_unref(spread->by_key);
    g_hash_table_unref(spread->renamed);
    g_hash_table_unref(spread->unseen);
    g_hash_table_unref(spread->suffixes);
    g_ptr_array_unref(spread->contrasts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spread, spread_clear)

/* Whether the reference, in a run of its own, strays about as far. */
static bool is_noise(const Contrast *contrast, const Spread *spread) {
    const Contrast *own = g_hash_table_lookup(spread->by_key, contrast->key);
    bool is_renamed = g_hash_table_contains(spread->renamed, contrast->of);
    if (contrast->kind == CONTRAST_PRESENCE)
        return g_hash_table_contains(spread->suffixes, contrast->suffix) ||
               (is_renamed && contrast->may_be_scratch);
    if (contrast->kind == CONTRAST_FORM)
        return own && own->kind <= CONTRAST_FORM;
    if (g_hash_table_contains(spread->unseen, contrast->of))
        return true;
    if (contrast->kind == CONTRAST_NAME)
        return is_renamed;
    /* A whole number, such as the best epoch, can come out the same by chance. */
    if (contrast->kind == CONTRAST_WHOLES)
        return own || spread->has_other_arrays;
    return own && (own->kind != CONTRAST_REALS || contrast->gap <= NOISE_MARGIN * own->gap);
}

/* Random numbers can be far closer in one pair of runs than in another. */
static bool is_random_in(const Contrast *contrast, const Spread *spread) {
    const Contrast *own = g_hash_table_lookup(spread->by_key, contrast->key);
    return is_noise(contrast, spread) || (contrast->kind == CONTRAST_REALS && own && own->counts);
}

static bool is_absent_from(const Contrast *contrast, const Spread *spread) {
    const Contrast *again = g_hash_table_lookup(spread->by_key, contrast->key);
    if (contrast->kind == CONTRAST_NAME)
        return !g_hash_table_contains(spread->renamed, contrast->of);
    return !again || !again->counts;
}

static bool follows_numbers(const Contrast *contrast, const Spread *unused) {
    return contrast->follows_numbers;
}

typedef bool Excuse(const Contrast *contrast, const Spread *spread);

/* Returns the first that it drops, or NULL. A name that varies needs no word. */
static const Contrast *drop(WrittenCheck *check, Excuse *excuses, const Spread *spread) {
    const Contrast *first = NULL;
    guint kept = 0;
    EACH (Contrast, contrast, check->left) {
        if (excuses && !excuses(contrast, spread))
            check->left->pdata[kept++] = contrast;
        else if (!first && contrast->kind != CONTRAST_NAME)
            first = contrast;
    }
    g_ptr_array_set_size(check->left, (int)kept);
    return first;
}

static void excuse(WrittenCheck *check, const Contrast *contrast, const char *reason) {
    if (!contrast || check->excuse)
        return;
    check->excuse_state = WATCHED_UNCOMPARED;
    check->excuse = g_strdup_printf("not comparable: %s differed from that of %s, but %s",
                                    contrast->subject, check->names.reference, reason);
}

void written_check_drop(WrittenCheck *check, const char *reason) {
    excuse(check, drop(check, NULL, NULL), reason);
}

bool written_check_inherit(WrittenCheck *check, const char *input) {
    g_autofree char *reason = g_strdup_printf("so does %s, which it reads", input);
    check->has_unequal_input = true;
    excuse(check, drop(check, follows_numbers, NULL), reason);
    return check->left->len > 0;
}

bool written_check_confirm(WrittenCheck *check, WrittenReruns runs, bool *is_random) {
    static const char *const agreed = "they agreed when it was run again";
    g_clear_pointer(&check->excuse, g_free);
    written_check_drop(check, agreed);
    if (!written_check_first(check, runs.references[0], runs.others[0]))
        return false;
    g_clear_pointer(&check->excuse, g_free);
    for (size_t i = 1; i < G_N_ELEMENTS(runs.references) && check->left->len; i++) {
        g_auto(Spread) spread = spread_of(check, runs.references[i]);
        excuse(check, drop(check, is_random_in, &spread),
               "the reference column does not agree with itself");
        *is_random |= i == 1 && !check->left->len;
    }
    if (check->left->len) {
        g_auto(Spread) spread = spread_of(check, runs.others[1]);
        excuse(check, drop(check, is_absent_from, &spread), agreed);
    }
    return check->left->len > 0;
}

void written_check_rounding(WrittenCheck *check, const Written *nudged, bool values_drift) {
    g_auto(Spread) spread = spread_of(check, nudged ? nudged : check->reference);
    bool has_moved = false;
    EACH (Contrast, contrast, spread.contrasts)
        has_moved |= contrast->kind == CONTRAST_REALS && !contrast->is_plain;
    const Contrast *first =
        drop(check, values_drift && !has_moved ? follows_numbers : is_noise, &spread);
    if (!first)
        return;
    g_free(check->excuse);
    check->excuse_state = WATCHED_DRIFT;
    check->excuse =
        g_strdup_printf("rounding: %s drifts apart between %s and %s, %s: %s", first->subject,
                        check->names.reference, check->names.other,
                        has_moved ? "about as it does when the parameters start a little off"
                                  : "like the values that left Paddle",
                        first->text);
}

/* The other files that differ, as the end of a sentence. */
static char *others_text(const GPtrArray *left) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GString *text = g_string_new(NULL);
    EACH (Contrast, contrast, left) {
        guint before = g_hash_table_size(seen);
        if (g_hash_table_add(seen, contrast->file_name) && before && before <= MOST_NAMED)
            g_string_append_printf(text, "%s %s", text->len ? "," : "; so does",
                                   contrast->file_name);
    }
    if (g_hash_table_size(seen) > MOST_NAMED + 1)
        g_string_append_printf(text, " and %u more", g_hash_table_size(seen) - MOST_NAMED - 1);
    return g_string_free(text, FALSE);
}

static WatchedResult failure_of(const WrittenCheck *check) {
    const Contrast *first = check->left->pdata[0];
    g_autofree char *others = others_text(check->left);
    json_t *detail = first->detail ? json_copy(first->detail) : json_object();
    json_put_text(detail, "call", first->subject);
    json_put_text(detail, "written", first->file_name);
    return (WatchedResult){.state = WATCHED_DIFFER,
                           .text = g_strdup_printf(WATCHED_HEADLINE "%s", first->subject,
                                                   check->names.reference, check->names.other,
                                                   first->text, others),
                           .file = first->file,
                           .line = first->line,
                           .detail = detail};
}

static void note_first(const WrittenCheck *check, ContrastKind kind, const char *lead,
                       WatchedResult *result) {
    EACH (Contrast, contrast, check->contrasts) {
        if (contrast->kind != kind)
            continue;
        g_autofree char *note =
            g_strdup_printf("%s %s: %s", contrast->file_name, lead, contrast->text);
        watched_result_add_note(result, note);
        return;
    }
}

/* A value that left Paddle has been followed to where it begins, so it goes before a file. */
void written_check_conclude(const WrittenCheck *check, WatchedResult *result) {
    if (result->state == WATCHED_DIFFER)
        return;
    if (check->left->len) {
        watched_result_clear(result);
        *result = failure_of(check);
        return;
    }
    if (check->excuse && check->excuse_state != result->state)
        watched_result_add_note(result, check->excuse);
    if (result->state == WATCHED_NOTHING && check->has_compared_numbers && !check->excuse)
        result->state = WATCHED_AGREE;
    if (check->excuse)
        result->state = MAX(result->state, check->excuse_state);
    note_first(check, CONTRAST_UNREAD, "was not compared", result);
    note_first(check, CONTRAST_FORMAT, "is an export whose name has changed", result);
    if (check->reference && check->reference->is_partial)
        watched_result_add_note(result,
                                "it wrote too many temporary files for all of them to be compared");
}

char *written_unequal_input(const Written *reference, const Written *other) {
    Contrasting contrasting = {
        .names = {.reference = "", .other = ""}, .tolerance = {-1, -1}, .is_of_inputs = true};
    contrast_files(&contrasting, reference->inputs, other->inputs);
    g_autoptr(GPtrArray) contrasts = contrasting.contrasts;
    EACH (Contrast, contrast, contrasts)
        if (contrast->counts && contrast->kind >= CONTRAST_FORM)
            return g_strdup(contrast->file_name);
    return NULL;
}
