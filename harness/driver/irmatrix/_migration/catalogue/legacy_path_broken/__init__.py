from ...change import Change, Error, Since, apis

CHANGE = Change(
    Since("3.3", ir="legacy"),
    summary="In {paddle}, the code that this function has for legacy IR no longer runs. "
    "This is a fault of Paddle's.",
    cure="Run or export it under PIR, with FLAGS_enable_pir_api=1, or export with Paddle 2.6.",
    cure_needs_new_paddle=True,
    error=Error(
        r"local variable 'ret'|'Variable' object has no attribute 'is_cuda'|"
        r"Unknown place type: Place\(undefined",
        inside=r"\.py:",
    ),
    apis=apis(
        "Tensor.lerp Tensor.solve fft.fft fft.fft2 fft.fftn fft.hfft fft.hfft2 "
        "fft.hfftn fft.ifft fft.ifft2 fft.ifftn fft.ihfft fft.ihfft2 fft.ihfftn "
        "fft.irfft fft.irfft2 fft.irfftn fft.rfft fft.rfft2 fft.rfftn lerp linalg.solve "
        "nn.GRU nn.LSTM nn.SimpleRNN"
    ),
)
