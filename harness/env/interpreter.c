#include "env/interpreter.h"

#include "base/array.h"
#include "base/interned.h"
#include "env/environments.h"
#include "env/releases.h"

static void interpreter_free(void *pointer) {
    Interpreter *interpreter = pointer;
    g_free(interpreter->program);
    g_free(interpreter->value);
    g_free(interpreter);
}

/* A case that runs pip can replace it, and the column would keep its label. */
static bool check_cached(const Interpreter *python, const char *found, GError **error) {
    g_autofree char *numbers = g_strndup(python->version, strspn(python->version, "0123456789."));
    if (g_str_has_suffix(numbers, "."))
        numbers[strlen(numbers) - 1] = '\0';
    if (found && g_str_has_prefix(found, numbers))
        return true;
    g_autofree char *folder = g_canonicalize_filename("../..", python->program);
    return fail(error,
                "the environment for Paddle %s now has %s%s, perhaps because a case ran pip. "
                "Remove %s, and irmatrix installs it again",
                python->version, found ? "Paddle " : "none", found ? found : "", folder);
}

/* Fills in the versions. */
static bool identify(Interpreter *python, GError **error) {
    g_autoptr(json_t) versions =
        interpreter_ask(python->program, "identify", json_null(), NULL, error);
    if (!versions)
        return fail_prefix(error, "irmatrix needs Python 3.9 or later; ");
    python->python_version = g_intern_string(json_get_string(versions, "python"));
    python->numpy_version = g_intern_string(json_get_string(versions, "numpy"));
    python->cuda_devices = (int)json_get_integer(versions, "cuda_devices");
    if (python->version)
        return check_cached(python, json_get_string(versions, "paddle"), error);
    python->version = g_intern_string(json_get_string(versions, "paddle"));
    if (python->version)
        return true;
    return fail(error,
                "%s has no PaddlePaddle. Install it there (%s -m pip install paddlepaddle "
                "setuptools), name another interpreter with --python, or let irmatrix install one "
                "with --paddle " NEW_PADDLE,
                python->program, python->program);
}

static bool add(GPtrArray *chosen, Interpreter interpreter, GError **error) {
    Interpreter *added = g_memdup2(&interpreter, sizeof interpreter);
    if (!identify(added, error)) {
        interpreter_free(added);
        return false;
    }
    added->label = added->label ? added->label : added->version;
    g_ptr_array_add(chosen, added);
    for (guint i = 0; i + 1 < chosen->len; i++)
        if (((Interpreter *)chosen->pdata[i])->label == added->label)
            return fail(
                error,
                "two interpreters would both be called %s; name each with --python LABEL=EXE",
                added->label);
    return true;
}

static bool add_python(GPtrArray *chosen, const char *typed, GError **error) {
    size_t label_length = strcspn(typed, "=/");
    bool labelled = typed[label_length] == '=';
    g_autofree char *label = labelled ? g_strndup(typed, label_length) : NULL;
    const char *name = labelled ? typed + label_length + 1 : typed;
    if (label && !g_regex_match_simple("^[\\w.+-]+$", label, 0, 0))
        return fail(error, "'%s' cannot be a label; use letters, digits and . + - _", label);
    g_autofree char *found = g_find_program_in_path(name);
    if (!found)
        return fail(error, "there is no interpreter '%s'; give --python the path of a python",
                    name);
    return add(chosen,
               (Interpreter){g_intern_string(label), NULL, g_canonicalize_filename(found, NULL),
                             "--python", g_strdup(typed)},
               error);
}

static bool add_versions(GPtrArray *chosen, char **typed, char **withs, GError **error) {
    g_autoptr(GPtrArray) versions = releases_expand(typed, error);
    g_autoptr(GPtrArray) pythons = versions ? environments_make(versions, withs, error) : NULL;
    for (guint i = 0; pythons && i < pythons->len; i++) {
        const char *version = versions->pdata[i];
        Interpreter python = {.label = version,
                              .version = version,
                              .program = g_strdup(pythons->pdata[i]),
                              .option = "--paddle",
                              .value = g_strdup(version)};
        if (!add(chosen, python, error))
            return false;
    }
    return pythons != NULL;
}

static bool add_default(GPtrArray *chosen, char **withs, GError **error) {
    const char *versions = g_getenv("IRMATRIX_PADDLE");
    const char *python = g_getenv("IRMATRIX_PYTHON");
    char **newest = texts_append(NULL, NEW_PADDLE);
    if (versions && *versions)
        return add_versions(chosen, texts_append(NULL, versions), withs, error);
    if (withs)
        return add_versions(chosen, newest, withs, error);
    if (python && *python)
        return add_python(chosen, python, error);
    if (!environments_have(NEW_PADDLE))
        return add_python(chosen, "python3", error);
    return add_python(chosen, "python3", NULL) || add_versions(chosen, newest, NULL, error);
}

GPtrArray *interpreters_choose(char **pythons, char **paddles, char **withs, GError **error) {
    if (withs && pythons && !paddles)
        return fail_null(
            error, "--with adds to the environments of --paddle, and nothing is installed into a "
                   "--python; use that interpreter's pip");
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func(interpreter_free);
    for (; pythons && *pythons; pythons++)
        if (!add_python(chosen, *pythons, error))
            return NULL;
    if (paddles && !add_versions(chosen, paddles, withs, error))
        return NULL;
    return chosen->len || add_default(chosen, withs, error) ? g_steal_pointer(&chosen) : NULL;
}

const char *interpreter_active_paddle(void) {
    const char *named = g_getenv("IRMATRIX_PYTHON");
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(interpreter_free);
    if (!add_python(found, named && *named ? named : "python3", NULL))
        return NULL;
    return ((Interpreter *)found->pdata[0])->version;
}
