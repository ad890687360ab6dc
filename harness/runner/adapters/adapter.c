#include "runner/adapters/adapter.h"

Adapter *adapter_for(CaseKind kind) {
    static Adapter *const adapters[] = {
        [CASES_PYTHON] = python_adapter,  [CASES_CMOCKA] = cmocka_adapter,
        [CASES_SCRIPT] = python_adapter,  [CASES_NOTEBOOK] = python_adapter,
        [CASES_COMMAND] = python_adapter, [CASES_MODEL] = python_adapter,
    };
    return adapters[kind];
}
