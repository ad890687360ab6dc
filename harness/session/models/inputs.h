/* The options that say what a model is fed, and how its outputs are compared. */
#pragma once

#include "base/json.h"
#include "model/model.h"
#include "plan/plan.h"

typedef struct {
    char **shapes; /* [NAME=]2,3 */
    char **files;  /* [NAME=]FILE.npy or FILE.npz */
    int seed;
    double rtol, atol; /* NOT_GIVEN leaves them to each output's scale */
    json_t *arrays;    /* set by input_options_check: what the files hold */
} InputOptions;

#define NOT_GIVEN (-G_MAXDOUBLE)
#define INPUT_DEFAULTS                                                                             \
    { .rtol = NOT_GIVEN, .atol = NOT_GIVEN }

void input_options_clear(InputOptions *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InputOptions, input_options_clear)

/* Fails if a value is out of range, or a shape or an array suits no input of these Models. The
 * first of the chosen interpreters reads the files. */
bool input_options_check(InputOptions *inputs, const GPtrArray *models, const Settings *chosen,
                         GError **error);

/* Puts the given shapes and arrays into the `inputs` of a model's description. */
void input_options_apply(const InputOptions *inputs, const Model *model, json_t *description);
