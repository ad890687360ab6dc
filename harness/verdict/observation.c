#include "verdict/observation.h"

#include "base/text.h"

enum { MESSAGE_BYTES = 16 << 10 };

const char *const PHASE_NAMES[] = {"import", "setup", "case", "teardown", "exit", NULL};

const char *phase_name(Phase phase) {
    return phase ? PHASE_NAMES[phase - PHASE_IMPORT] : NULL;
}

Phase phase_named(const char *name) {
    for (int i = 0; name && PHASE_NAMES[i]; i++)
        if (g_ascii_strcasecmp(name, PHASE_NAMES[i]) == 0)
            return PHASE_IMPORT + i;
    return PHASE_UNKNOWN;
}

const Observation *observation_keep(const Observation *observation) {
    Observation *kept = g_memdup2(observation, sizeof *observation);
    kept->message = text_clip(observation->message ? observation->message : "", MESSAGE_BYTES);
    kept->causes = g_strdupv(observation->causes);
    kept->frames = observation->frames ? g_array_ref(observation->frames) : NULL;
    kept->mark = g_strdup(observation->mark);
    kept->facts = g_strdup(observation->facts);
    kept->reach = g_strdup(observation->reach);
    kept->values = kept->value_log = NULL;
    kept->log = g_strdup(observation->log);
    return kept;
}

void observation_free(const Observation *observation) {
    g_free((char *)observation->message);
    g_strfreev(observation->causes);
    if (observation->frames)
        g_array_unref(observation->frames);
    g_free((char *)observation->mark);
    g_free((char *)observation->facts);
    g_free((char *)observation->reach);
    g_free((char *)observation->log);
    g_free((Observation *)observation);
}
