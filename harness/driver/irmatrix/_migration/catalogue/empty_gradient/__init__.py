from ...change import Change, Differs, Since, Undo, apis, with_methods

ACTIVATIONS = "relu relu6 leaky_relu gelu elu selu silu swish mish sigmoid tanh softplus hardswish"
FUNCTIONS = "exp log sqrt rsqrt square abs sin cos tanh reciprocal"

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, a function of an empty tensor gives that tensor an empty gradient. Its "
    "grad used to stay None.",
    cure="Detach an input that is empty, or do not count on a grad of None.",
    undo=Undo(
        [
            *(f"paddle.nn.functional.{name}" for name in ACTIVATIONS.split()),
            *with_methods(*FUNCTIONS.split()),
        ],
        lambda new, x, *given, **named: new(x.detach(), *given, **named),
        when=lambda x, *_, **__: 0 in x.shape and not x.stop_gradient,
    ),
    apis=apis(
        "F.adaptive_avg_pool2d F.adaptive_avg_pool3d F.adaptive_max_pool2d "
        "F.adaptive_max_pool3d F.affine_grid F.avg_pool2d F.avg_pool3d F.bilinear "
        "F.celu F.channel_shuffle F.conv2d_transpose F.conv3d_transpose F.dropout "
        "F.fold F.grid_sample F.gumbel_softmax F.hardshrink F.hardsigmoid F.hardtanh "
        "F.hsigmoid_loss F.label_smooth F.layer_norm F.log_loss F.log_sigmoid "
        "F.log_softmax F.max_pool2d F.max_pool3d F.max_unpool2d F.max_unpool3d F.maxout "
        "F.nll_loss F.pad F.pixel_shuffle F.pixel_unshuffle F.rrelu F.softmax "
        "F.softshrink F.softsign F.tanhshrink F.temporal_shift F.thresholded_relu "
        "F.unfold Tensor.__neg__ Tensor.__pow__ Tensor.__radd__ Tensor.__rmul__ "
        "Tensor.__rpow__ Tensor.__rsub__ Tensor.astype Tensor.diagonal_scatter "
        "Tensor.imag Tensor.real Tensor.sigmoid acos acosh angle as_complex as_real "
        "asin asinh atan atan2 atanh ceil clip conj cosh cross deg2rad diagonal "
        "diagonal_scatter digamma erf erfinv expm1 fft.fftn fft.fftshift fft.ifftn "
        "fft.ifftshift floor geometric.send_u_recv geometric.send_ue_recv i0 i0e i1 i1e "
        "imag incubate.graph_send_recv index_sample kthvalue lgamma linalg.multi_dot "
        "log10 log1p log2 logcumsumexp logit masked_select moveaxis nanmedian neg "
        "nn.AdaptiveAvgPool2D nn.AdaptiveAvgPool3D nn.AdaptiveMaxPool2D "
        "nn.AdaptiveMaxPool3D nn.AvgPool2D nn.AvgPool3D nn.Bilinear nn.CELU "
        "nn.ChannelShuffle nn.Dropout nn.ELU nn.Flatten nn.Fold nn.GELU nn.GroupNorm "
        "nn.HSigmoidLoss nn.Hardshrink nn.Hardsigmoid nn.Hardswish nn.Hardtanh "
        "nn.Identity nn.LayerNorm nn.LeakyReLU nn.LogSigmoid nn.LogSoftmax nn.MaxPool2D "
        "nn.MaxPool3D nn.MaxUnPool2D nn.MaxUnPool3D nn.Maxout nn.Mish nn.NLLLoss "
        "nn.PReLU nn.Pad3D nn.PixelShuffle nn.PixelUnshuffle nn.RReLU nn.ReLU nn.ReLU6 "
        "nn.SELU nn.Sigmoid nn.Silu nn.Softmax nn.Softmax2D nn.Softplus nn.Softshrink "
        "nn.Softsign nn.Swish nn.Tanhshrink nn.ThresholdedReLU nn.Unflatten poisson "
        "polygamma pow rad2deg real renorm roll round scale scatter_nd scatter_nd_add "
        "sign sinh slice squeeze stanh strided_slice t tan trace transpose trunc "
        "unflatten vision.ops.roi_align vision.ops.yolo_loss where"
    ),
    differs=Differs("the gradient of .* is None in", lambda given: given.is_empty()),
)
