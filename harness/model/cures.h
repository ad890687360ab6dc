#pragma once

/* The cure of a model's finding, where that does not depend on the model. */
const char *cure_for_finding(const char *id);
