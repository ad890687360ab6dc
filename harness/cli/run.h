#pragma once

/* `irmatrix run`. Other commands may call it with an argv of their own, which ends with NULL. */
int run_main(int argc, char **argv);
