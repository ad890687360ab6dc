from ...change import Change, Error, Since, apis

CHANGE = Change(
    Since("3.2", ir="legacy"),
    summary="{paddle} binds this function straight to PIR, so it cannot be put in a legacy "
    "program.",
    cure="Run or export it under PIR, with FLAGS_enable_pir_api=1, or export with Paddle 2.6.",
    cure_needs_new_paddle=True,
    error=Error(
        r"\w+\(\): argument .* must be (list of )?Value, but got (Variable|list|int|tuple|None)"
    ),
    apis=apis(
        "F.alpha_dropout F.binary_cross_entropy_with_logits F.cosine_embedding_loss "
        "F.cosine_similarity F.cross_entropy F.dice_loss F.dropout F.dropout2d "
        "F.dropout3d F.gaussian_nll_loss F.gelu F.glu F.grid_sample F.kl_div F.l1_loss "
        "F.local_response_norm F.margin_ranking_loss F.mse_loss F.normalize "
        "F.npair_loss F.poisson_nll_loss F.rnnt_loss F.sigmoid F.sigmoid_focal_loss "
        "F.smooth_l1_loss F.soft_margin_loss F.softplus "
        "F.triplet_margin_with_distance_loss Tensor.abs Tensor.acos Tensor.acosh "
        "Tensor.all Tensor.amax Tensor.amin Tensor.any Tensor.argmax Tensor.argmin "
        "Tensor.asin Tensor.atanh Tensor.bmm Tensor.ceil Tensor.cos Tensor.cosh "
        "Tensor.count_nonzero Tensor.diagonal Tensor.dot Tensor.exp Tensor.expand_as "
        "Tensor.expm1 Tensor.floor Tensor.frexp Tensor.gcd Tensor.greater_than "
        "Tensor.hypot Tensor.index_fill Tensor.index_put Tensor.isclose Tensor.isfinite "
        "Tensor.isinf Tensor.isnan Tensor.lcm Tensor.ldexp Tensor.log Tensor.log10 "
        "Tensor.log1p Tensor.log2 Tensor.logaddexp Tensor.logical_and "
        "Tensor.logical_not Tensor.logical_or Tensor.logical_xor Tensor.logsumexp "
        "Tensor.matmul Tensor.maximum Tensor.median Tensor.minimum Tensor.multigammaln "
        "Tensor.multiply Tensor.nan_to_num Tensor.nanmean Tensor.nanquantile "
        "Tensor.nansum Tensor.pca_lowrank Tensor.polar Tensor.quantile Tensor.roll "
        "Tensor.round Tensor.rsqrt Tensor.sgn Tensor.sigmoid Tensor.sign Tensor.sin "
        "Tensor.sinh Tensor.sqrt Tensor.std Tensor.sum Tensor.tanh Tensor.tensordot "
        "Tensor.trapezoid Tensor.tril Tensor.triu Tensor.var abs acos acosh all amax "
        "amin any argmax argmin asin atanh bmm ceil cos cosh count_nonzero diagonal dot "
        "exp expand_as expm1 fft.fftfreq fft.fftshift fft.ifftshift floor frexp gcd "
        "greater_than hypot index_fill index_put isclose isfinite isinf isnan lcm ldexp "
        "linalg.pca_lowrank log log10 log1p log2 logaddexp logical_and logical_not "
        "logical_or logical_xor logsumexp matmul maximum median minimum multigammaln "
        "multiply nan_to_num nanmean nanquantile nansum nn.AlphaDropout nn.BiRNN "
        "nn.CosineEmbeddingLoss nn.CosineSimilarity nn.Dropout2D nn.Dropout3D nn.GELU "
        "nn.GLU nn.GRUCell nn.GaussianNLLLoss nn.KLDivLoss nn.L1Loss nn.LSTMCell "
        "nn.LocalResponseNorm nn.MarginRankingLoss nn.MultiHeadAttention "
        "nn.PoissonNLLLoss nn.RNN nn.RNNTLoss nn.Sigmoid nn.SimpleRNNCell "
        "nn.SoftMarginLoss nn.Softplus nn.Tanh nn.TripletMarginLoss "
        "nn.TripletMarginWithDistanceLoss polar quantile roll round rsqrt sgn sign sin "
        "sinh sqrt std sum tanh tensordot trapezoid tril triu var"
    ),
)
