/* Linked into FLAVOR=coverage: gcov writes nothing on _exit, which is how reapers leave. */
void __gcov_dump(void);
void __gcov_reset(void);
_Noreturn void __real__exit(int status);

/* The reset lets a parent that shares this memory, after vfork, write its own counts later. */
void irmatrix_flush_counts(void) {
    __gcov_dump();
    __gcov_reset();
}

_Noreturn void __wrap__exit(int status) {
    irmatrix_flush_counts();
    __real__exit(status);
}
