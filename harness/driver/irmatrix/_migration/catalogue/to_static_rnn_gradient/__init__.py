from ...change import PIR, Change, Error, apis

CHANGE = Change(
    PIR,
    summary="{under_pir}, the backward pass fails in a function that to_static converts "
    "whole if it has an nn.RNN or an nn.BiRNN. This is a fault of Paddle's.",
    cure="Pass full_graph=False to to_static.",
    apis=apis("nn.RNN nn.BiRNN"),
    error=Error("Only support DenseTensorType, SelectedRows", inside=":backward"),
)
