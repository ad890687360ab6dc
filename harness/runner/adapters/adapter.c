#include "runner/adapters/adapter.h"

Adapter *adapter_for(CaseKind kind) {
    static Adapter *const adapters[] = {
        [CASES_PYTHON] = python_adapter,
        [CASES_CMOCKA] = cmocka_adapter,
    };
    return adapters[kind];
}
