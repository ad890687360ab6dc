#include "runner/adapters/driver_result.h"

#include "base/files.h"

#include <unistd.h>

static GArray *read_frames(const json_t *listed) {
    if (!json_array_size(listed))
        return NULL;
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    size_t index;
    json_t *item;
    json_array_foreach (listed, index, item) {
        Frame frame = {g_intern_string(json_get_string(item, "file")),
                       (int)json_get_integer(item, "line")};
        if (frame.file)
            g_array_append_val(frames, frame);
    }
    return frames;
}

DriverResult driver_result_read(const json_t *message) {
    Observation observation = {VERDICT_ERROR,
                               .message = json_get_string(message, "message"),
                               .causes = json_get_vector(message, "causes"),
                               .exception = g_intern_string(json_get_string(message, "exception")),
                               .frames = read_frames(json_object_get(message, "frames")),
                               .mark = json_get_string(message, "mark"),
                               .left_mode = json_get_bool(message, "left_mode")};
    observation.facts = json_dumps(json_object_get(message, "facts"), JSON_COMPACT);
    observation.reach = json_dumps(json_object_get(message, "reach"), JSON_COMPACT);
    verdict_parse(json_get_string(message, "verdict"), &observation.verdict);
    return (DriverResult){observation};
}

void driver_result_clear(DriverResult *result) {
    g_strfreev(result->observation.causes);
    g_free((char *)result->observation.facts);
    g_free((char *)result->observation.reach);
    g_clear_pointer(&result->observation.frames, g_array_unref);
}

char *driver_stack_read(const Child *child) {
    g_autofree char *path = g_strconcat(child_folder(child), ".stack", NULL);
    g_autofree char *text = file_read(path, 16 << 20, NULL, NULL);
    unlink(path);
    if (!text || !*text)
        return g_strdup("");
    g_autoptr(GRegex) machinery =
        g_regex_new("^(  File \"(<string>|<frozen "
                    "importlib[^\"]*|[^\"]*/(irmatrix/_(?!model/)[\\w/]+\\.py|"
                    "(python[0-9.]+/unittest|_pytest|pluggy)/[^\"]*))\",|Extension modules:).*\n",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_strstrip(g_regex_replace_literal(machinery, text, -1, 0, "", 0, NULL));
}

/* faulthandler writes each character outside ASCII as \xNN, \uNNNN or \UNNNNNNNN. */
static const char *unescape_path(const char *escaped) {
    g_autoptr(GString) path = g_string_new(NULL);
    for (const char *at = escaped; *at;) {
        size_t digits = *at != '\\'    ? 0
                        : at[1] == 'x' ? 2
                        : at[1] == 'u' ? 4
                        : at[1] == 'U' ? 8
                                       : 0;
        g_autofree char *number = digits ? g_strndup(at + 2, digits) : NULL;
        guint64 character;
        bool is_escape = number && strlen(number) == digits &&
                         g_ascii_string_to_unsigned(number, 16, 1, 0x10ffff, &character, NULL);
        if (is_escape)
            g_string_append_unichar(path, character);
        else
            g_string_append_c(path, *at);
        at += is_escape ? digits + 2 : 1;
    }
    return g_intern_string(path->str);
}

GArray *driver_stack_frames(const char *stack) {
    /* The Pythons that a step has started add their stacks after its own. */
    const char *current = g_strrstr(stack, "Current thread");
    const char *start = current ? current : stack;
    const char *end = strstr(start, "\n\n");
    g_autoptr(GRegex) regex = g_regex_new("File \"(.*)\", line (\\d+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    for (g_regex_match_full(regex, start, current && end ? end - start : -1, 0, 0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        g_array_prepend_vals(
            frames, &(Frame){unescape_path(groups[1]), (int)strtol(groups[2], NULL, 10)}, 1);
    }
    return frames;
}
