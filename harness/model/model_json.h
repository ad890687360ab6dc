/* A model as JSON: what `model inspect --json` prints, and what the Python side is told. */
#pragma once

#include "base/json.h"
#include "model/checkpoint.h"
#include "model/findings.h"

/* With `checksums` every stored parameter is read, which can fail. */
json_t *describe_model(const Model *model, const GPtrArray *findings, bool checksums,
                       GError **error);

json_t *describe_checkpoint(const Checkpoint *checkpoint, bool checksums, GError **error);

/* Name, dtype and shape; null for NULL. */
json_t *describe_tensor(const Tensor *tensor);
json_t *describe_tensors(const GPtrArray *tensors);
