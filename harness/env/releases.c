#include "env/releases.h"

#include "base/array.h"
#include "base/error.h"
#include "env/environments.h"

/* An end such as 3.2 takes in every 3.2.x. */
static int compare_to_end(const char *version, const char *end) {
    bool is_within = !*end || (g_str_has_prefix(version, end) && version[strlen(end)] == '.');
    return is_within ? 0 : strverscmp(version, end);
}

static bool add_range(GPtrArray *versions, const char *range, GError **error) {
    g_auto(GStrv) ends = g_strsplit(range, "..", 2);
    if (!g_regex_match_simple("^([0-9]+(\\.[0-9]+)*)?\\.\\.([0-9]+(\\.[0-9]+)*)?$", range,
                              G_REGEX_RAW, 0) ||
        compare_to_end(ends[0], ends[1]) > 0)
        return fail(error,
                    "'%s' is not a range of versions; write the older one first, as in --paddle "
                    "2.6.2..3.3.1",
                    range);
    g_autoptr(GPtrArray) releases = environments_releases(error);
    if (!releases)
        return false;
    bool any = false;
    EACH (char, release, releases) {
        bool is_in = compare_to_end(release, ends[0]) >= 0 && compare_to_end(release, ends[1]) <= 0;
        if (is_in)
            array_add_once(versions, release);
        any |= is_in;
    }
    g_autofree char *list = array_join(releases, ", ");
    return any ||
           fail(error, "no release in %s has a wheel for this Python; those that have are %s",
                range, list);
}

GPtrArray *releases_expand(char **typed, GError **error) {
    g_autoptr(GPtrArray) versions = g_ptr_array_new();
    for (; typed && *typed; typed++) {
        g_auto(GStrv) words = g_strsplit(**typed ? *typed : ",", ",", -1);
        for (char **word = words; *word; word++) {
            if (!strstr(g_strstrip(*word), ".."))
                g_ptr_array_add(versions, (char *)g_intern_string(*word));
            else if (!add_range(versions, *word, error))
                return NULL;
        }
    }
    return g_steal_pointer(&versions);
}
