from ...change import PIR, Change, Error, Text

CHANGE = Change(
    PIR,
    summary="{under_pir}, an export calls its outputs fetch_name_0 and so on.",
    cure="Take the names from predictor.get_output_names().",
    error=Error(r"save_infer_model/scale_\d", is_broad=True),
    text=Text(r"save_infer_model/scale_\d"),
)
