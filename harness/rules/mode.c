#include "rules/mode.h"

#include "base/array.h"
#include "rules/words.h"

#define API "FLAGS_enable_pir_api"
#define EXECUTOR "FLAGS_enable_pir_in_executor"
#define TRANSLATED "FLAGS_enable_pir_with_pt_in_dy2st"
#define VARIABLES(...) ((const char *const[]){__VA_ARGS__, NULL})

const char *const DEFAULT_MODES[] = {"legacy", "pir", NULL};

const char *const IR_FLAGS[] = {API, EXECUTOR, TRANSLATED, NULL};

const Mode BUILT_IN_MODES[] = {
    /* With the first flag alone, to_static would still run on the PIR executor. */
    {"legacy", VARIABLES(API "=0", EXECUTOR "=0", TRANSLATED "=0")},
    {"pt", VARIABLES(API "=0", EXECUTOR "=1", TRANSLATED "=1")},
    {"pir", VARIABLES(API "=1", EXECUTOR "=1")},
    {"default", VARIABLES(NULL)},
    {0},
};

const Mode TO_STATIC_MODES[] = {
    {"ast", VARIABLES("ENABLE_FALL_BACK=False")},
    {"sot", VARIABLES("ENABLE_FALL_BACK=True", "MIN_GRAPH_SIZE=0")},
    {"sot_mgs10", VARIABLES("ENABLE_FALL_BACK=True", "MIN_GRAPH_SIZE=10")},
    {0},
};

const Mode *mode_find(const Mode *modes, const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Mode *mode = modes; mode->name; mode++)
        g_ptr_array_add(names, (char *)mode->name);
    int index = word_choose(name, (const char *const *)array_vector(names),
                            modes == TO_STATIC_MODES ? "to-static mode" : "mode", error);
    return index < 0 ? NULL : &modes[index];
}
