/* The --from and --to of `upgrade` and `scan`. */
#pragma once

#include "base/error.h"

typedef struct {
    char *from;
    char *to;
} PaddlePair;

void paddle_pair_clear(PaddlePair *pair);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PaddlePair, paddle_pair_clear)

#define PADDLE_PAIR_OPTIONS(pair)                                                                  \
    {"from",                                                                                       \
     0,                                                                                            \
     0,                                                                                            \
     G_OPTION_ARG_FILENAME,                                                                        \
     &(pair).from,                                                                                 \
     "The old Paddle: a version, or an interpreter that has it",                                   \
     "OLD"},                                                                                       \
    {                                                                                              \
        "to", 0, 0, G_OPTION_ARG_FILENAME, &(pair).to, "The new Paddle, in the same way", "NEW"    \
    }

/* Whether irmatrix makes the environment of either. */
bool paddle_pair_has_version(const PaddlePair *pair);

/* The old Interpreter and the new. `withs` go into the environments that irmatrix makes. */
GPtrArray *paddle_pair_choose(const PaddlePair *pair, char **withs, GError **error);
