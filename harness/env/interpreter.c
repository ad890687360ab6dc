#include "env/interpreter.h"

#include "base/array.h"
#include "env/project_env.h"
#include "env/releases.h"
#include "env/wheels.h"

#define DEFAULT_PADDLE "3.3.1"

static void interpreter_free(void *pointer) {
    Interpreter *interpreter = pointer;
    g_free(interpreter->program);
    g_free(interpreter->value);
    g_free(interpreter);
}

/* Fills in the versions. */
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
                "with --paddle " DEFAULT_PADDLE,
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

static bool add_versions(GPtrArray *chosen, const char *typed, const Requirements *with,
                         GError **error) {
    g_autoptr(GPtrArray) versions = releases_expand((char *[]){(char *)typed, NULL}, error);
    EACH (char, version, versions) {
        char *python =
            with ? project_env_python(version, with, error) : wheels_python(version, error);
        if (!python ||
            !add(chosen, (Interpreter){version, version, python, "--paddle", g_strdup(version)},
                 error))
            return false;
    }
    return versions != NULL;
}

static bool add_default(GPtrArray *chosen, const Requirements *with, GError **error) {
    const char *versions = g_getenv("IRMATRIX_PADDLE");
    const char *python = g_getenv("IRMATRIX_PYTHON");
    if (versions && *versions)
        return add_versions(chosen, versions, with, error);
    if (with)
        return add_versions(chosen, DEFAULT_PADDLE, with, error);
    if (python && *python)
        return add_python(chosen, python, error);
    if (!wheels_installed(DEFAULT_PADDLE))
        return add_python(chosen, "python3", error);
    return add_python(chosen, "python3", NULL) || add_versions(chosen, DEFAULT_PADDLE, NULL, error);
}

GPtrArray *interpreters_choose(char **pythons, char **paddles, char **withs, GError **error) {
    if (withs && pythons && !paddles)
        return fail_null(
            error, "--with adds to the environments of --paddle, and nothing is installed into a "
                   "--python; use that interpreter's pip");
    g_autoptr(Requirements) with = withs ? requirements_read(withs, error) : NULL;
    if (withs && !with)
        return NULL;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func(interpreter_free);
    for (; pythons && *pythons; pythons++)
        if (!add_python(chosen, *pythons, error))
            return NULL;
    for (; paddles && *paddles; paddles++)
        if (!add_versions(chosen, *paddles, with, error))
            return NULL;
    return chosen->len || add_default(chosen, with, error) ? g_steal_pointer(&chosen) : NULL;
}
