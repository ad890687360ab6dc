#include "rules/edit/rename.h"

#include "base/array.h"
#include "base/glob.h"
#include "base/text.h"
#include "rules/words.h"

typedef enum { NAME_STEM, NAME_PATH, NAME_FOLDER } NameKind;

typedef struct {
    NameKind kind;
    char *file;
    char *stem;
    const char *part; /* after "::", or NULL */
} Name;

static void name_clear(Name *name) {
    g_free(name->file);
    g_free(name->stem);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Name, name_clear)

static const char *without_dot(const char *path) {
    return g_str_has_prefix(path, "./") ? path + 2 : path;
}

static const char *base_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *extension_of(const char *path) {
    const char *dot = strrchr(base_of(path), '.');
    return dot && (g_str_equal(dot, ".py") || g_str_equal(dot, ".c")) ? dot : "";
}

static char *stem_of(const char *path) {
    return g_strndup(base_of(path), strlen(base_of(path)) - strlen(extension_of(path)));
}

static bool read_name(const char *typed, Name *name, GError **error) {
    const char *split = strstr(typed, "::");
    name->kind = g_str_has_suffix(typed, "/") && !split ? NAME_FOLDER : NAME_STEM;
    g_autofree char *file = g_strndup(typed, split ? (size_t)(split - typed) : strlen(typed));
    name->kind = name->kind == NAME_STEM && strchr(file, '/') ? NAME_PATH : name->kind;
    name->file = g_strdup(without_dot(file));
    name->stem = stem_of(file);
    name->part = split ? split + 2 : NULL;
    g_autofree char *shown = text_one_line(typed);
    if (!*name->file || (split && !*name->part) || strpbrk(file, "*?") ||
        !g_str_equal(shown, typed))
        return fail(error,
                    "'%s' is not a name; give a stem, a path or FILE::CASE, without wild cards",
                    shown);
    return true;
}

static bool is_shared(const TestIndex *tests, const Name *old, const Name *now) {
    EACH (char, path, tests->tests) {
        g_autofree char *stem = stem_of(path);
        if (g_str_equal(stem, old->stem) && !g_str_equal(path, old->file) &&
            !g_str_equal(path, now->file))
            return true;
    }
    return false;
}

static char *rename_folder(const char *glob, const Name *old, const Name *now) {
    g_autofree char *from = glob_escape(old->file);
    g_autofree char *to = glob_escape(now->file);
    const char *path = without_dot(glob);
    return g_str_has_prefix(path, from) ? g_strconcat(to, path + strlen(from), NULL) : NULL;
}

/* The file glob with the new name, or NULL if it does not spell out the old one. */
static char *rename_file(const char *glob, const Name *old, const Name *now) {
    if (old->kind == NAME_FOLDER)
        return rename_folder(glob, old, now);
    g_autofree char *base = glob_literal(base_of(glob));
    g_autofree char *stem = base ? stem_of(base) : NULL;
    if (g_strcmp0(stem, old->stem) != 0)
        return NULL;
    g_autofree char *path = glob_literal(without_dot(glob));
    if (old->kind == NAME_PATH && strchr(glob, '/') && !glob_matches(without_dot(glob), old->file))
        return NULL;
    if (now->kind == NAME_PATH && strchr(glob, '/') && path) {
        g_autofree char *escaped = glob_escape(now->file);
        return g_strconcat(strchr(escaped, '/') ? "" : "./", escaped, NULL);
    }
    g_autofree char *escaped = glob_escape(now->stem);
    return g_strdup_printf("%.*s%s%s", (int)(base_of(glob) - glob), glob, escaped,
                           extension_of(glob));
}

/* A class's name also renames its cases, and a function's its parametrised ones. */
static char *rename_case(const char *glob, const Name *old, const Name *now) {
    if (!old->part || !glob)
        return old->part ? NULL : g_strdup(glob);
    g_autofree char *from = glob_escape(old->part);
    g_autofree char *to = glob_escape(now->part);
    return g_str_has_prefix(glob, from) && strchr(".[#", glob[strlen(from)])
               ? g_strconcat(to, glob + strlen(from), NULL)
               : NULL;
}

static char *rename_pattern(const Pattern *pattern, const Name *old, const Name *now) {
    g_autofree char *file = rename_file(pattern->file_glob, old, now);
    g_autofree char *part = rename_case(pattern->case_glob, old, now);
    return file && (part || !old->part) ? g_strconcat(file, part ? "::" : NULL, part, NULL) : NULL;
}

static bool fits_list(const List *list, const char *glob) {
    if (list->shape == SHAPE_SHELL)
        return !glob[strspn(glob, IDENTIFIER_CHARACTERS "-")];
    return list->shape == SHAPE_PYTHON ? !strpbrk(glob, "'\"")
                                       : *glob != '#' && !strstr(glob, " #");
}

static bool replace(Edits *edits, const Rules *rules, const Pattern *pattern, const char *glob,
                    GError **error) {
    if (pattern->entry && !fits_list(pattern->rule->list, glob))
        return fail(error, "%s: this list cannot hold '%s'; use letters, digits, _ and -",
                    location_name(pattern->where), glob);
    const char *text = g_hash_table_lookup(rules->texts, pattern->where.file);
    Span span = pattern->entry ? pattern->entry->name : pattern->rule->subject_span;
    if (pattern->argument)
        span = pattern->argument_span;
    g_autofree char *word = pattern->entry ? g_strdup(glob) : word_for_glob(glob);
    const char *quote = !pattern->entry && text[span.start] == '"' && *word != '"' ? "\"" : "";
    g_autofree char *written = g_strconcat(quote, word, quote, NULL);
    edits_replace(edits, pattern->where.file, span, written);
    return true;
}

/* Whether the pattern matches the test under this name, where `like` is a path that it has had. */
static bool matches_as(const Pattern *pattern, const Name *name, const char *like) {
    g_autofree char *path = name->kind == NAME_PATH
                                ? g_strdup(name->file)
                                : g_strdup_printf("%.*s%s%s", (int)(base_of(like) - like), like,
                                                  name->stem, extension_of(like));
    return pattern_matches_file(pattern, path, name->stem) &&
           (!name->part || pattern_matches_case(pattern, name->part));
}

static const char *find_like(const TestIndex *tests, const Name *old, const Name *now) {
    EACH (char, path, tests->tests) {
        g_autofree char *stem = stem_of(path);
        if (g_str_equal(stem, old->stem) || g_str_equal(stem, now->stem))
            return path;
    }
    return ".py";
}

static void note(GPtrArray *notes, const Pattern *pattern, const char *what) {
    g_ptr_array_add(notes, g_strdup_printf("%s: warning: '%s' %s", location_name(pattern->where),
                                           pattern_text(pattern), what));
}

static bool fail_to_find(const Rules *rules, const char *typed, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (Pattern, pattern, rules->patterns)
        g_ptr_array_add(names, (char *)pattern_text(pattern));
    const char *near = text_nearest_in(typed, names);
    return near ? fail(error, "no rule or list names '%s'; did you mean '%s'?", typed, near)
                : fail(error, "no rule or list names '%s', so there is nothing to rename", typed);
}

bool rename_test(const Rules *rules, const TestIndex *tests, const char *old_text,
                 const char *new_text, Edits *edits, GPtrArray *notes, GError **error) {
    g_auto(Name) old = {0};
    g_auto(Name) now = {0};
    if (!read_name(old_text, &old, error) || !read_name(new_text, &now, error))
        return false;
    if (!old.part != !now.part || (old.kind == NAME_FOLDER) != (now.kind == NAME_FOLDER))
        return fail(error,
                    "'%s' and '%s' are different kinds of name; give two tests, two "
                    "FILE::CASE or two FOLDER/",
                    old_text, new_text);
    int count = 0;
    bool shared =
        old.kind == NAME_PATH && !g_str_equal(old.stem, now.stem) && is_shared(tests, &old, &now);
    const char *like = find_like(tests, &old, &now);
    g_autoptr(GPtrArray) patterns = g_ptr_array_new();
    g_ptr_array_extend(patterns, rules->patterns, NULL, NULL);
    EACH (Rule, rule, rules->rules)
        EACH (Pattern, pattern, rule->predecessors)
            g_ptr_array_add(patterns, pattern);
    EACH (Pattern, pattern, patterns) {
        g_autofree char *glob = rename_pattern(pattern, &old, &now);
        bool was = old.kind != NAME_FOLDER && matches_as(pattern, &old, like);
        bool will = old.kind != NAME_FOLDER && matches_as(pattern, &now, like);
        count += glob != NULL;
        if (glob && shared && !strchr(pattern->file_glob, '/'))
            note(notes, pattern, "also names another file, so it stays; add the new name by hand");
        else if (glob && !replace(edits, rules, pattern, glob, error))
            return false;
        else if (!glob && was != will)
            note(notes, pattern,
                 was ? "matches the old name but not the new one"
                     : "matches the new name but not the old one");
    }
    return count || notes->len || fail_to_find(rules, old_text, error);
}
