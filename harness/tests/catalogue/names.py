import paddle
from support import ROW, configure, export, feed, fetch, output_of, static_graph


def test_to_variable():
    assert paddle.base.dygraph.to_variable(ROW).shape == [1, 2]  # site


def test_to_variable_cured():
    assert paddle.to_tensor(ROW).shape == [1, 2]


def test_execution_strategy():
    paddle.static.ExecutionStrategy().num_threads = 2  # site
    with static_graph() as (program, x):
        assert fetch(program, -x) == [[-1, 2]]


def test_execution_strategy_cured():
    with static_graph() as (program, x):
        assert fetch(program, -x) == [[-1, 2]]


def test_build_strategy_field():
    strategy = paddle.static.BuildStrategy()
    strategy.enable_sequential_execution = True  # site
    assert not strategy.fuse_elewise_add_act_ops


def test_build_strategy_field_cured():
    assert not paddle.static.BuildStrategy().fuse_elewise_add_act_ops


def test_sequence_function():
    with static_graph():
        words = paddle.static.data("words", [-1, 2], lod_level=1)
        assert paddle.static.nn.sequence_concat([words, words]).shape[-1] == 2  # site


def test_sequence_function_cured():
    with static_graph():
        words = paddle.static.data("words", [-1, 8, 2])
        assert paddle.concat([words, words], 1).shape[-1] == 2


def test_predictor_engine(tmp_path):
    assert not configure(export(tmp_path)).lite_engine_enabled()  # site


def test_predictor_engine_cured(tmp_path):
    predictor = paddle.inference.create_predictor(configure(export(tmp_path)))
    feed(predictor, ROW).run()
    assert output_of(predictor).size


def test_traced_layer():
    trace = paddle.jit.api.TracedLayer.trace  # site
    assert callable(trace)


def test_traced_layer_cured(tmp_path):
    assert paddle.jit.load(export(tmp_path))(paddle.to_tensor(ROW)).shape == [1, 2]
