from ...change import Change, Error, Since

CHANGE = Change(
    Since(numpy="2.0"),
    summary="This is NumPy, not Paddle: an extension that was compiled for NumPy 1 does not load "
    "under {numpy}.",
    cure="Take a release of that package that was built for NumPy 2, or keep NumPy 1 with "
    "--with 'numpy<2'.",
    error=Error(
        r"numpy\.core\.(multiarray|umath) failed to import|_ARRAY_API not found|"
        r"compiled using NumPy 1\.x cannot be run|numpy\.dtype size changed"
    ),
)
