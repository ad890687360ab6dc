/* Compares a checkpoint, a NumPy file or an export with its twin, by value. */
#pragma once

#include "written/contrast.h"

/* `product` is the reference's. */
void contrast_arrays(Contrasting *contrasting, const Product *product);
